import {formatPosition} from '../base/position.js';
import {withIncludes} from '../project/tasks/as-written.js';
import type {Step} from '../engine/index.js';
import type {Host} from '../project/project.js';
import {groupGuesses, steers} from '../timeline/assumptions.js';
import {describeAssumption} from '../explain/inputs.js';
import {say} from '../explain/words.js';
import type {Harm} from './sweep/harms.js';
import {outcomeOf} from '../timeline/step-counts.js';
import type {Timeline} from '../timeline/timeline.js';
import type {Hit} from './examples.js';
import {openPairOf} from './lines.js';

function notifiers(run: Timeline, {kind, step, hosts}: Harm): Step[] {
	return kind === 'lost-handler'
		? run
				.stepsOf(step!.batch)
				.filter(each => outcomeOf(each, hosts[0]!)?.notified?.length)
				.slice(0, 1)
		: [];
}

/** The assumptions that decided whether these steps ran, on any of the hosts or, with none given, at all. */
export function assumptionsDeciding(
	run: Timeline,
	steps: readonly Step[],
	hosts: ReadonlyArray<Host | undefined>,
): string[] {
	const tasks = new Set(steps.flatMap(({task}) => withIncludes(task)));
	const batches = new Set(steps.map(({batch}) => batch.index));
	const cast = new Set(hosts);
	const ofTasks = run.events.assumed
		.filter(
			({step, hosts}) =>
				tasks.has(step.task) &&
				batches.has(step.batch.index) &&
				(cast.size === 0 || hosts.some(host => cast.has(host))),
		)
		.map(({assumption}) => assumption);
	const ofPlays = steps.flatMap(({batch}) => [
		...batch.play.assumptions.filter(({kind}) => kind === 'keyword'),
		...groupGuesses(run, batch.play),
	]);
	const texts = [...ofPlays, ...ofTasks]
		.filter(assumption => steers(assumption))
		.map(assumption => describeAssumption({assumption, at: formatPosition(assumption.at)}));
	return [...new Set(texts)].map(text => say(run, text));
}

/** Those behind the steps of a harm's story: the fault, the drain, the notice to a handler, and the step that did it. */
export function assumptionsBehind(run: Timeline, harm: Harm, example?: Hit): string[] {
	const steps = [
		example?.trials.step,
		openPairOf(run, harm)?.out,
		...notifiers(run, harm),
		harm.kind === 'lost-handler' ? undefined : harm.step,
	].filter(step => step !== undefined);
	return assumptionsDeciding(
		run,
		steps,
		harm.hosts.length === 0 ? [] : [example?.host, ...harm.hosts],
	);
}
