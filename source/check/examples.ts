import {formatPosition} from '../base/position.js';
import {controllerActions} from '../engine/index.js';
import type {Host} from '../project/project.js';
import {bareName} from '../explain/results.js';
import {describeFault} from '../explain/inputs.js';
import {say} from '../explain/words.js';
import {changes} from './sweep/casualties.js';
import type {Harm} from './sweep/harms.js';
import {faultOf, type Trials} from './sweep/trials.js';
import {outcomeOf} from '../timeline/step-counts.js';
import type {Timeline} from '../timeline/timeline.js';

/** One fault of a sweep. */
export type Hit = {readonly trials: Trials; readonly host: Host};

/** With the task's name, where a flag may need its line. */
export const describeHit = (timeline: Timeline, {trials, host}: Hit): string =>
	say(
		timeline,
		describeFault(
			faultOf(
				{...trials, reference: timeline.source.redact(bareName(trials.step)), start: 1},
				host.name,
			),
		),
	);

type Subject = Pick<Harm, 'kind' | 'cause'>;

/** What makes a fault a poor example, the gravest first. */
function drawbacks(
	{pairs}: Timeline,
	{kind: finding, cause}: Subject,
	{trials: {kind, step, start, reference, areOutside}, host}: Hit,
): boolean[] {
	const own = outcomeOf(step, host) ? host : step.hosts[0]!;
	const {play} = step.batch.play;
	return [
		kind !== 'fail' && kind !== 'unreachable',
		// A fault in an earlier play can set off a later play's keyword, but is harder to follow.
		![play, ...Object.values(play.keywords)].some(
			({at}) => at && cause.endsWith(` ${formatPosition(at)}`),
		),
		controllerActions.has(step.task.module),
		outcomeOf(step, own)?.assumptions?.some(({kind}) => kind === 'when') ?? false,
		kind !== (finding === 'left-out' ? 'unreachable' : 'fail'),
		areOutside && finding !== 'left-out',
		!pairs.isRollout(play),
		finding === 'left-out' && !step.outcomes.some(({delegates}) => delegates?.includes(host)),
		finding === 'left-out'
			? pairs.of(step.task)?.direction !== 'back'
			: pairs.of(step.task) !== undefined,
		start > 1,
		!changes(step, own) && finding !== 'failed-serving',
		/:\d+$/.test(reference),
	];
}

/** The fault that a reader would find the most natural, in the earliest batch. */
export function plainest(healthy: Timeline, finding: Subject, hits: readonly Hit[]): Hit {
	const ranked = hits.map(hit => ({
		hit,
		rank: drawbacks(healthy, finding, hit).map(Number).join(''),
	}));
	const [best] = [...new Set(ranked.map(({rank}) => rank))].sort();
	const equals = ranked.filter(({rank}) => rank === best).map(({hit}) => hit);
	// The later a host fails, the more plainly it is half changed.
	return finding.kind === 'failed-serving'
		? equals.findLast(({trials}) => trials.step.batch === equals[0]!.trials.step.batch)!
		: equals[0]!;
}
