import {printable} from '../base/printable.js';
import type {Outcome, Step} from '../engine/index.js';
import type {Host} from '../project/project.js';
import type {Timeline} from '../timeline/timeline.js';
import {resultClause} from './task-results.js';

type Absorbed = {readonly step: Step; readonly outcome: Outcome; readonly hosts: Host[]};

/** The injected failures that their task let pass, once for each fault and task. */
export function absorbedFailures({steps}: Timeline): Absorbed[] {
	const found: Absorbed[] = [];
	for (const step of steps.filter(({fired}) => fired.length > 0)) {
		for (const [index, outcome] of step.outcomes.entries()) {
			if (!outcome.absorbed) {
				continue;
			}

			const isSame = (other: Absorbed) =>
				other.step.task === step.task && other.outcome.fault === outcome.fault;
			const group = found.find(other => isSame(other));
			const host = step.hosts[index]!;
			if (group) {
				group.hosts.push(host);
			} else {
				found.push({step, outcome, hosts: [host]});
			}
		}
	}

	return found;
}

/** A sentence for each, so that a fault never seems to have done nothing. */
export const describeAbsorbed = (timeline: Timeline): string[] =>
	absorbedFailures(timeline).map(({step, outcome, hosts}) => {
		const code = outcome.absorbed!.failingCode;
		const other =
			code === undefined ? '' : ` For one that it does not let pass, add =rc:${code} to the fault.`;
		return printable(`${resultClause(step, outcome, hosts)}.${other}`);
	});
