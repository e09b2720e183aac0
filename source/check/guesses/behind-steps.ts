import {printable} from '../../base/printable.js';
import {formatPosition} from '../../base/position.js';
import {withIncludes} from '../../project/tasks/as-written.js';
import {isAbort, type Assumption, type Step} from '../../engine/index.js';
import type {Host} from '../../project/project.js';
import {groupGuesses, steers} from '../../timeline/assumptions.js';
import {describeAssumption} from '../../explain/inputs.js';
import {outcomeOf} from '../../timeline/step-counts.js';
import type {Timeline} from '../../timeline/timeline.js';

/** These kinds stand for what happens in the ordinary way, on one host or another. */
const ordinaryKinds = new Set<Assumption['kind']>(['env', 'role', 'stand-in']);

const hasRun = (step: Step, host: Host) => outcomeOf(step, host)?.status !== 'skipped';

const isDoubtful = (assumption: Assumption) =>
	steers(assumption) && !assumption.followsFailure && !ordinaryKinds.has(assumption.kind);

/** The assumptions that decided whether these steps ran on the hosts, or with none, on any. */
export function assumptionsDeciding(
	run: Timeline,
	steps: readonly Step[],
	hosts: ReadonlyArray<Host | undefined>,
): string[] {
	const tasks = new Set(steps.flatMap(({task}) => withIncludes(task)));
	const batches = new Set(steps.map(({batch}) => batch.index));
	const concerned = new Set(hosts);
	const ofTasks = run.events.assumed
		.filter(
			({step, hosts}) =>
				tasks.has(step.task) &&
				batches.has(step.batch.index) &&
				(concerned.size === 0 || hosts.some(host => concerned.has(host))),
		)
		// That an abort lets a healthy host go on is what it is there for.
		.filter(({step, hosts}) => !isAbort(step.task) || hosts.some(host => hasRun(step, host)))
		.map(({assumption}) => assumption);
	const ofPlays = steps.flatMap(({batch}) => [
		...batch.play.assumptions.filter(({kind}) => kind === 'keyword'),
		...groupGuesses(run, batch.play),
	]);
	const texts = [...ofPlays, ...ofTasks]
		.filter(assumption => isDoubtful(assumption))
		.map(assumption => describeAssumption({assumption, at: formatPosition(assumption.at)}));
	return [...new Set(texts)].map(text => printable(text));
}
