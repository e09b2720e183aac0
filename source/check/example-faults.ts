import {printable} from '../base/printable.js';
import {formatPosition} from '../base/position.js';
import {controllerActions} from '../engine/index.js';
import {describeFault} from '../explain/inputs.js';
import {bareName} from '../explain/task-results.js';
import {quote} from '../explain/words.js';
import {outcomeOf} from '../timeline/step-counts.js';
import type {Timeline} from '../timeline/timeline.js';
import {ruleOf} from './findings/index.js';
import {changesHost} from './rule-parts/host-failures.js';
import type {HarmCount} from './sweep/harm-counts.js';
import {faultOf, type Trial} from './sweep/trials.js';

/** The fault in words. It names the task, even where a flag would need the task's line. */
export function describeTrial({trials, host}: Trial): string {
	const reference = bareName(trials.step);
	if (trials.kind === 'release') {
		const {pattern} = trials.step.batch.play;
		return printable(
			`${quote(reference)} fails on every host${pattern === 'all' ? '' : ` of ${pattern}`}`,
		);
	}

	return printable(describeFault(faultOf({...trials, reference, start: 1}, host.name)));
}

/** What makes a fault a poor example, the gravest first. */
function drawbacks({pairs}: Timeline, harm: HarmCount, {trials, host}: Trial): boolean[] {
	const {blamesDelegate = false, prefersLateFault = false} = ruleOf(harm.kind);
	const {kind, step, start, reference, areOutside} = trials;
	const {play} = step.batch.play;
	const runner = outcomeOf(step, host) ? host : step.hosts[0]!;
	const direction = pairs.of(step.task)?.direction;

	// A fault in an earlier play can set off a later play's keyword, but is harder to follow.
	const isInPlayToMend = [play, ...Object.values(play.keywords)].some(
		({at}) => at && formatPosition(at) === harm.place,
	);
	const runsOnGuess = outcomeOf(step, runner)?.assumptions?.some(({kind}) => kind === 'when');
	const isDelegate = step.outcomes.some(({delegates}) => delegates?.includes(host));
	return [
		kind !== 'fail' && kind !== 'unreachable',
		!isInPlayToMend,
		runsOnGuess === true,
		controllerActions.has(step.task.module),
		kind !== (blamesDelegate ? 'unreachable' : 'fail'),
		areOutside && !blamesDelegate,
		!pairs.isRollout(play),
		blamesDelegate && !isDelegate,
		blamesDelegate ? direction !== 'back' : direction !== undefined,
		start > 1,
		!changesHost(step, runner) && !prefersLateFault,
		/:\d+$/.test(reference),
	];
}

/** The fault that a reader would find the most natural, in the earliest batch. */
export function plainestTrial(healthy: Timeline, harm: HarmCount, all: readonly Trial[]): Trial {
	const ranks = all.map(trial => drawbacks(healthy, harm, trial).map(Number).join(''));
	const [best] = [...new Set(ranks)].sort();
	const equals = all.filter((_, index) => ranks[index] === best);
	const first = equals[0]!;
	return ruleOf(harm.kind).prefersLateFault
		? equals.findLast(({trials}) => trials.step.batch === first.trials.step.batch)!
		: first;
}
