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

	noteTaskRan(role: Role, {batchIndex}: Runner): void {
		cached(this.roles, role.identity, () => new Uint8Array(this.size))[batchIndex] ||= started;
	}

	noteEnd(role: Role, {batchIndex}: Runner): void {
		const progress = this.roles.get(role.identity);
		if (progress?.[batchIndex]) {
			progress[batchIndex] = completed;
		}
	}

	isDone(role: Role, {batchIndex}: Runner): boolean {
		return this.roles.get(role.identity)?.[batchIndex] === completed;
	}

	fork(): RoleProgress {
		return new RoleProgress(
			this.size,
			new Map([...this.roles].map(([identity, progress]) => [identity, new Uint8Array(progress)])),
		);
	}
}
