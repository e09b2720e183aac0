import type {Step} from '../../engine/index.js';
import type {Host} from '../../project/project.js';
import type {Timeline} from '../../timeline/timeline.js';
import {findingRules} from '../findings/index.js';
import type {Baseline} from '../harms.js';

/** The rules that can judge each host of a run alone. */
export const hostRules = findingRules.filter(({scope}) => scope === 'host');

/** What the rules of a wider scope leave of the sweep's short cuts. */
export class Scopes {
	private readonly spareTests: ReadonlyArray<(host: Host, from: Step) => boolean>;

	constructor(
		private readonly healthy: Timeline,
		baseline: Baseline,
	) {
		this.spareTests = findingRules
			.filter(({scope}) => scope !== 'host')
			.map(rule => {
				const known = baseline.known.filter(({kind}) => kind === rule.kind);
				return rule.canSpare?.(healthy, baseline, known) ?? (() => false);
			});
	}

	/** Whether only the rules of host scope care that this one host is lost from the step on. */
	canSpare(host: Host, from: Step): boolean {
		return this.spareTests.every(test => test(host, from));
	}

	/** The same object for hosts that no rule can tell apart by their groups. */
	groupingOf(host: Host): unknown {
		const seesGroups = findingRules.some(({scope}) => scope === 'service');
		return seesGroups ? this.healthy.source.inventory.groupNames(host) : undefined;
	}
}
