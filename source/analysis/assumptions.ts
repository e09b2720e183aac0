import {formatPosition} from '../base/position.js';
import type {Assumption} from '../engine/steps.js';
import type {Host} from '../project/project.js';
import type {Moment} from './moment.js';

/** The decisions made on an unknown value at one place in the playbook. `position` is just after the first. */
export type AssumptionGroup = {readonly assumption: Assumption; readonly at: string; readonly position: number; readonly hosts: readonly Host[]};

export function assumptionsAt({timeline, position}: Moment): AssumptionGroup[] {
	const groups = new Map<string, {assumption: Assumption; position: number; parts: Array<readonly Host[]>}>();
	for (const {step, assumption, key, hosts} of timeline.chronicle.assumed) {
		if (step.index >= position) {
			break;
		}

		const group = groups.get(key) ?? {assumption, position: step.index + 1, parts: []};
		group.parts.push(hosts);
		groups.set(key, group);
	}

	return [...groups.values()].map(({assumption, position, parts}) => ({
		assumption,
		position,
		at: formatPosition(assumption.at),
		// Most callers only count the groups.
		get hosts() {
			return [...new Set(parts.flat())];
		},
	}));
}
