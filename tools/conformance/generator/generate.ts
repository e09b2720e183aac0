import {releaseOf} from '../../../source/base/releases/release.js';
import type {Invocation} from '../case.js';
import {Draft} from './draft.js';
import {someFaults, someOptions} from './flags.js';
import {writeConfig, writeInventory} from './inventory.js';
import {writePlaybook} from './plays.js';

export type Generated = Invocation & {
	/** `args` without the fault flags. */
	readonly healthyArgs: readonly string[];
};

/**
 * A small random rollout with faults, the same for the same seed and version. It needs no Ansible.
 */
export function generate(seed: number, version?: string, hasUnknowns = false): Generated {
	const draft = new Draft(seed, releaseOf(version), hasUnknowns);
	if (version) {
		draft.args.push('--ansible-version', version);
	}

	writeInventory(draft);
	writePlaybook(draft);
	writeConfig(draft);
	draft.args.push(...someOptions(draft));
	return {
		files: draft.files,
		args: [...draft.args, ...someFaults(draft)],
		healthyArgs: draft.args,
		lockstep: draft.isLockstep,
		drains: true,
	};
}
