import type {Release} from '../base/releases/release.js';
import type {Host} from '../project/project.js';
import {isInclude} from '../project/tasks/as-written.js';
import type {Outcome, Recap, Status, Step} from './steps.js';

export const emptyRecap = (): Recap => ({
	ok: 0,
	changed: 0,
	unreachable: 0,
	failed: 0,
	skipped: 0,
	rescued: 0,
	ignored: 0,
});

const loadedFiles = ({task}: Step, status: Status) => status === 'ok' && isInclude(task.module);

function countOutcome(
	recap: Recap,
	step: Step,
	{status, handled, changed, items, failure}: Outcome,
): void {
	if (handled === 'rescued') {
		recap.rescued++;
	} else if (handled === 'ignored') {
		recap.ok++;
		recap.ignored++;
		recap.changed += changed ? 1 : 0;
	} else if (status === 'changed') {
		recap.ok++;
		recap.changed++;
	} else if (items && (failure?.cause === 'include' || loadedFiles(step, status))) {
		// A looped include counts once for each file that it loads, or misses
		// (found-looped-missing-include).
		recap[status] += items.filter(item => item.status === 'ok').length;
	} else {
		recap[status]++;
	}
}

/** Ansible's recap, which has no line for a host with nothing to count. */
export function recapOf(steps: readonly Step[], release: Release): Map<Host, Recap> {
	const recaps = new Map<Host, Recap>();
	const byId: Recap[] = [];
	for (const step of steps.filter(({kind}) => kind !== 'meta')) {
		const isUncounted = step.task.module === 'include_role' && release.has('includeRoleUncounted');
		let index = 0;
		for (const host of step.hosts) {
			const outcome = step.outcomes[index++]!;
			if (isUncounted && outcome.status === 'ok') {
				continue;
			}

			let recap = byId[host.id];
			if (!recap) {
				recap = emptyRecap();
				byId[host.id] = recap;
				recaps.set(host, recap);
			}

			countOutcome(recap, step, outcome);
		}
	}

	return recaps;
}
