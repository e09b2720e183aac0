import {controllerActions} from '../../engine/actions/actions.js';
import type {Host} from '../../project/project.js';
import {bareName} from '../sentences/results.js';
import {describeFault} from '../sentences/inputs.js';
import {say} from '../sentences/words.js';
import {changes} from '../sweep/casualties.js';
import type {FindingKind} from '../sweep/harms.js';
import {faultOf, type Trials} from '../sweep/trials.js';
import {outcomeOf} from '../tallies.js';
import type {Timeline} from '../timeline.js';

/** One fault of a sweep. */
export type Hit = {readonly trials: Trials; readonly host: Host};

/** With the task's name, where a flag may need its line. */
export const describeHit = (timeline: Timeline, {trials, host}: Hit): string =>
	say(timeline, describeFault(faultOf({...trials, reference: timeline.simulation.redact(bareName(trials.step)), start: 1}, host.name)));

/** What makes a fault a poor example, the gravest first. */
function drawbacks({pairs}: Timeline, finding: FindingKind, {trials: {kind, step, start, reference, areOutside}, host}: Hit): boolean[] {
	const own = outcomeOf(step, host) ? host : step.hosts[0]!;
	return [
		kind !== 'fail' && kind !== 'unreachable',
		controllerActions.has(step.task.module),
		outcomeOf(step, own)?.assumptions?.some(({kind}) => kind === 'when') ?? false,
		kind !== (finding === 'left-out' ? 'unreachable' : 'fail'),
		areOutside && finding !== 'left-out',
		!pairs.isRollout(step.batch.play.play),
		finding === 'left-out' && !step.outcomes.some(({delegates}) => delegates?.includes(host)),
		finding === 'left-out' ? pairs.of(step.task)?.direction !== 'back' : pairs.of(step.task) !== undefined,
		start > 1,
		!changes(step, own) && finding !== 'failed-serving',
		/:\d+$/.test(reference),
	];
}

/** The fault that a reader would find the most natural, in the earliest batch. */
export function plainest(healthy: Timeline, finding: FindingKind, hits: readonly Hit[]): Hit {
	const ranked = hits.map(hit => ({hit, rank: drawbacks(healthy, finding, hit).map(Number).join('')}));
	const [best] = [...new Set(ranked.map(({rank}) => rank))].sort();
	const equals = ranked.filter(({rank}) => rank === best).map(({hit}) => hit);
	// The later a host fails, the more plainly it is half changed.
	return finding === 'failed-serving' ? equals.findLast(({trials}) => trials.step.batch === equals[0]!.trials.step.batch)! : equals[0]!;
}
