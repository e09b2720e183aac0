import {ownName, taskName} from '../project/tasks/as-written.js';
import {placeOf} from '../project/tasks/outline.js';
import type {Host} from '../project/project.js';
import type {Moment} from '../timeline/moment.js';
import {cutClause, explainStranding} from '../explain/strandings.js';
import {describeGuard} from '../explain/outcome.js';
import {bareName, downDelegate, stepName} from '../explain/results.js';
import {explainDecision} from '../explain/decisions.js';
import {stopClause} from '../explain/stops.js';
import {
	capitalise,
	count,
	formatNumber,
	hostsDo,
	joinSentences,
	listHosts,
	listNames,
	quote,
} from '../explain/words.js';
import {changes, returnAmong} from './sweep/casualties.js';
import type {Harm} from './sweep/harms.js';
import {outcomeOf} from '../timeline/step-counts.js';
import type {Timeline} from '../timeline/timeline.js';
import type {Hit} from './examples.js';
import {handlersLostOn, openPairOf} from './lines.js';

const likewise = (hosts: readonly Host[]) =>
	hosts.length > 1 && `The same goes for ${listHosts(hosts.slice(1))}.`;

/** Why the run did no more for a host, as a clause. */
function cutOff(end: Moment, hosts: readonly Host[]): string | undefined {
	const {events, ending} = end.timeline;
	const host = hosts.find(host => !['failed', 'unreachable'].includes(end.stateOf(host)));
	if (!host && hosts.length > 0) {
		return `${hostsDo(hosts, 'drops', 'drop')} out of the run`;
	}

	const cut = host ? events.cutsOf(host).at(-1) : events.endedPlay;
	return ending!.stop
		? stopClause(ending!.stop)
		: cut && cutClause(cut.decision, cut.step, host ?? cut.decision.hosts[0]!);
}

function explainStranded(end: Moment, {hosts, step, reason}: Harm, example?: Hit): string {
	const loss = end.strandingOf(hosts[0]!)!;
	// Told of the culprit, a stop comes without the blame, which the premise has given already.
	const isBlameTold =
		['any_errors_fatal', 'max_fail_percentage', 'run_once'].includes(reason) &&
		example?.trials.step.task === step!.task;
	return `${hostsDo(hosts, 'is', 'are')} stranded. ${explainStranding(end, isBlameTold ? {...loss, host: example.host} : loss)}`;
}

function explainLeftOut({hosts, step}: Harm): string {
	const outcome = outcomeOf(step!, hosts[0]!)!;
	const delegate = downDelegate(outcome, hosts[0]!.name);
	const cause =
		delegate === undefined
			? `fails on ${listHosts(outcome.delegates!)}`
			: `cannot reach ${delegate}`;
	return `${hostsDo(hosts, 'stays', 'stay')} out of service, though healthy. ${capitalise(stepName(step!))} ${cause}, and Ansible marks the host ${outcome.status} and drops it.`;
}

function explainRunaway(run: Timeline, {step, reason}: Harm): string {
	const {batch} = step!;
	const rulings = run.events.decisions.filter(
		ruling => ruling.step.batch.play.index === batch.play.index,
	);
	const ruling =
		reason === 'strategy'
			? rulings.find(
					({decision}) => decision.rule === 'keyword-ignored' && decision.keyword !== 'run_once',
				)
			: rulings.find(
					({step, decision}) => step.batch.index === batch.index && decision.rule === 'batch-tally',
				);
	const later = run.source.batches.filter(
		({index, play}) => index > batch.index && play.index === batch.play.index,
	);
	const hosts = later.flatMap(({hosts}) => hosts);
	return joinSentences([
		(ruling && explainDecision(ruling.decision, ruling.step)?.replace(/^The /, 'the ')) ??
			'the stop policy does not stop the run.',
		later.length > 0
			? `The rollout reaches ${count(hosts.length, 'more host')}.`
			: 'The other hosts carry on.',
	]);
}

function explainFailedServing(run: Timeline, {step, reason, hosts}: Harm): string {
	const host = hosts[0]!;
	const steps = run.stepsOf(step!.batch);
	const returned = returnAmong(steps, host);
	const changed = listNames(
		[
			...new Set(
				steps
					.filter(each => each.index <= step!.index && changes(each, host))
					.map(each => bareName(each)),
			),
		].reverse(),
	);
	if (returned && reason === 'returned') {
		return `${stepName(returned)} still runs, and puts ${host.name} back in service although it failed.`;
	}

	return returned && reason.startsWith('after-')
		? `${stepName(returned)} has already put ${host.name} back, so it stays in service although it failed.`
		: `${host.name} drops out of the run half changed by ${changed}, and ${reason === 'before-drain' ? 'has not been drained yet' : 'no known drain step keeps it out of service'}.`;
}

function explainGuard(run: Timeline, harm: Harm, example?: Hit): string {
	const end = run.at(Infinity);
	const back = openPairOf(run, harm)?.back;
	const cause = cutOff(end, harm.hosts);
	const state = describeGuard({
		name: harm.guard!,
		isFleetWide: harm.hosts.length === 0,
		hosts: harm.hosts,
	});
	if (!back) {
		return `no later step undoes it. ${state}`;
	}

	if (example?.trials.kind === 'fail' && placeOf(example.trials.step.task) === placeOf(back)) {
		return `nothing tries it again. ${state}`;
	}

	return `${cause ? `${cause}, so ` : ''}${quote(taskName(back))} does not happen. ${state}`;
}

function explainLostHandler(run: Timeline, {hosts}: Harm): string {
	const host = hosts[0]!;
	const names = handlersLostOn(run, host).map(handler => ownName(handler));
	const lost = `${names.length === 1 ? 'handler' : 'handlers'} ${listNames(names)}`;
	return joinSentences([
		`${cutOff(run.at(Infinity), hosts) ?? 'the play ends early'}, so the notified ${lost} never ${names.length === 1 ? 'runs' : 'run'} on ${listHosts(hosts)}.`,
		'A rerun finds nothing to change, and so notifies nothing.',
	]);
}

function explainCapacity(run: Timeline, {step, hosts}: Harm, minServing: number): string {
	const {serving, total} = run.at(step ? step.index + 1 : 0).gauge;
	const when = step
		? `after ${stepName(step)} in batch ${formatNumber(step.batch.number + 1)}`
		: 'from the start';
	return joinSentences([
		`only ${formatNumber(serving)} of ${count(total, 'host')} ${serving === 1 ? 'serves' : 'serve'} ${when}, and the least allowed is ${formatNumber(minServing)}.`,
		hosts.length > 0 && `${hostsDo(hosts, 'is', 'are')} out.`,
	]);
}

/** What goes wrong in a run and why, as sentences that follow a comma. */
export function explainHarm(
	run: Timeline,
	harm: Harm,
	{minServing = 0, example}: {minServing?: number; example?: Hit},
): string {
	const end = run.at(Infinity);
	const {hosts} = harm;
	switch (harm.kind) {
		case 'stranded': {
			return explainStranded(end, harm, example);
		}

		case 'left-out': {
			return explainLeftOut(harm);
		}

		case 'runaway': {
			return explainRunaway(run, harm);
		}

		case 'failed-serving': {
			return joinSentences([explainFailedServing(run, harm), likewise(hosts)]);
		}

		case 'guard-off': {
			return explainGuard(run, harm, example);
		}

		case 'capacity': {
			return explainCapacity(run, harm, minServing);
		}

		case 'silent-stop': {
			const cause = cutOff(end, hosts);
			return joinSentences([
				`Ansible exits with 0, yet ${hostsDo(hosts, 'is', 'are')} never updated.`,
				cause && `${capitalise(cause)}.`,
			]);
		}

		case 'lost-handler': {
			return explainLostHandler(run, harm);
		}
	}
}
