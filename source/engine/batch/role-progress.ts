import {cached} from '../../base/cached.js';
import type {Role} from '../../project/playbook.js';
import type {Runner} from './runner.js';

const started = 1;
const completed = 2;

/** A role runs once a play on a host, unless none of its tasks ran the first time. */
export class RoleProgress {
	constructor(
		private readonly size: number,
		private readonly roles = new Map<string, Uint8Array>(),
	) {}

	noteTaskRan(role: Role, {seat}: Runner): void {
		cached(this.roles, role.identity, () => new Uint8Array(this.size))[seat] ||= started;
	}

	noteEnd(role: Role, {seat}: Runner): void {
		const progress = this.roles.get(role.identity);
		if (progress?.[seat]) {
			progress[seat] = completed;
		}
	}

	isDone(role: Role, {seat}: Runner): boolean {
		return !role.allowDuplicates && this.roles.get(role.identity)?.[seat] === completed;
	}

	fork(): RoleProgress {
		return new RoleProgress(
			this.size,
			new Map([...this.roles].map(([identity, progress]) => [identity, new Uint8Array(progress)])),
		);
	}
}
