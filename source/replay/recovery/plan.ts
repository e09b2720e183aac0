import type {Task} from '../../project/playbook.js';
import type {Host} from '../../project/project.js';
import {setsVariable, withIncludes, writtenText} from '../../project/tasks/as-written.js';
import {worstFirst} from '../../timeline/services/service.js';
import {isRunning} from '../../timeline/step-source.js';
import type {Timeline} from '../../timeline/timeline.js';
import {aftermathOf, type Aftermath} from './aftermath.js';
import {rehearse, type Approach, type Rehearsal} from './rehearse.js';

export type RecoveryPlan = {
	readonly aftermath: Aftermath;
	/** The safest way to go on that was found. */
	readonly best: Rehearsal;
	/** The rerun that first comes to mind, if it would take a service below its need. */
	readonly trap?: Rehearsal;
	/** A return step that the simulation runs, and that a real second run may well skip. */
	readonly doubtfulReturn?: Task;
};

/** With more hosts than this, a command for each is no advice. */
const mostSingleRounds = 6;

/** Negative if the first is safer. Of two that are as safe, that with fewer commands is better. */
function safestFirst(a: Rehearsal, b: Rehearsal): number {
	const byLevel =
		a.lowest && b.lowest
			? worstFirst(b.lowest.level, a.lowest.level)
			: Number(a.lowest !== undefined) - Number(b.lowest !== undefined);
	return byLevel || a.reruns.length - b.reruns.length;
}

/** Hosts that are out already cost nothing to take out again, so they can go first. */
function approachesFor(
	{unfinished, out, playbook}: Aftermath,
	leftDown: readonly Host[],
): Approach[] {
	const left = new Set(leftDown);
	const hosts = unfinished.filter(host => !left.has(host));
	const [first, rest] = [hosts.filter(host => out.has(host)), hosts.filter(host => !out.has(host))];
	const ways = [[hosts], ...(first.length > 0 && rest.length > 0 ? [[first, rest]] : [])];
	// Ansible refuses a limit that has no host of the inventory, as the implicit localhost is not.
	const canBeLimit = (round: readonly Host[]) =>
		round.some(host => playbook.project.inventory.has(host));
	return ways
		.filter(rounds => rounds.every(round => canBeLimit(round)))
		.map(rounds => ({rounds, returned: [], leftDown}));
}

/** The hosts that were out before the reruns, are in one, and are still out after them. */
function notReturnedBy({rounds, leftOpen}: Rehearsal, {out}: Aftermath): Host[] {
	const stillOut = new Set(
		leftOpen.filter(({effect}) => effect.affects === 'serving').map(({host}) => host),
	);
	return rounds.flat().filter(host => out.has(host) && stillOut.has(host.name));
}

function safestRehearsal(aftermath: Aftermath): Rehearsal | undefined {
	const tryOut = (approach: Approach) => {
		const rehearsal = rehearse(approach, aftermath);
		const returned = notReturnedBy(rehearsal, aftermath);
		return returned.length > 0 ? rehearse({...approach, returned}, aftermath) : rehearsal;
	};

	const safestOf = (approaches: readonly Approach[]) =>
		approaches.map(each => tryOut(each)).sort(safestFirst)[0];
	// A machine that is gone should not hold up the rest, unless the service cannot do without it.
	const unfinished = new Set(aftermath.unfinished);
	const gone = aftermath.down.filter(host => unfinished.has(host));
	let best = safestOf(approachesFor(aftermath, gone));
	if (gone.length > 0 && (!best || best.isShort || failsAgain(best))) {
		best = safestOf(approachesFor(aftermath, []));
	}

	const last = best?.rounds.at(-1) ?? [];
	if (best?.isShort && last.length > 1 && last.length <= mostSingleRounds) {
		const rounds = [...best.rounds.slice(0, -1), ...last.map(host => [host])];
		return [best, tryOut({...best, rounds})].sort(safestFirst)[0];
	}

	return best;
}

/** The first rerun that fails although no fault is injected. */
export const failsAgain = ({reruns}: Rehearsal): Timeline | undefined =>
	reruns.find(({timeline}) => timeline.ending!.exitCode !== 0)?.timeline;

/**
 * A second run finds the hosts as the first left them. So a handler may not be notified, and a
 * condition on what a task found, such as whether the host was in service, may turn out otherwise.
 */
function doubtfulReturnIn(
	{reruns: [first], returned}: Rehearsal,
	{out}: Aftermath,
): Task | undefined {
	if (!first || returned.length > 0) {
		return undefined;
	}

	const {steps} = first.timeline;
	// What only a rescue sets is not set in a rerun that goes well.
	const readsResult = (task: Task) =>
		withIncludes(task)
			.flatMap(({when}) => when.flatMap(({value}) => writtenText(value).match(/\w+/g) ?? []))
			.some(word => steps.some(step => setsVariable(step.task, word)));
	const returns = steps.filter(({hosts, outcomes}) =>
		outcomes.some(
			({effects}, index) =>
				effects?.some(({direction, affects}) => direction === 'back' && affects === 'serving') &&
				out.has(hosts[index]!),
		),
	);
	return returns.find(({task}) => task.isHandler || readsResult(task))?.task;
}

/** The stranded hosts and those never reached, in one run. */
function trapIn(aftermath: Aftermath, best: Rehearsal): Rehearsal | undefined {
	const {unfinished, failures, down} = aftermath;
	const broken = new Set([...failures.map(({host}) => host), ...down].map(({name}) => name));
	const hosts = unfinished.filter(({name}) => !broken.has(name));
	const leftDown = down.filter(host => unfinished.includes(host));
	const isWorthTrying = hosts.length > 0 && aftermath.out.size > 0 && !best.isShort;
	const trap = isWorthTrying
		? rehearse({rounds: [hosts], returned: [], leftDown}, aftermath)
		: undefined;
	return trap?.isShort ? trap : undefined;
}

/** How to finish a rollout that did not get through. Every command in it has been simulated. */
export function planRecovery(timeline: Timeline): RecoveryPlan | undefined {
	timeline.finish();
	const isOver = !isRunning(timeline) && !timeline.setup.options.check;
	const aftermath = isOver ? aftermathOf(timeline) : undefined;
	const end = timeline.at(Infinity);
	const cordoned = end.cordonedForGood();
	// A host that the playbook itself cuts short and leaves in service, or cordons for good, needs no
	// recovery.
	const isAmiss =
		end.counts['in-service'] + cordoned.length < timeline.fleet.length ||
		timeline.ending!.stop !== undefined;
	const best =
		aftermath && (isAmiss || aftermath.playbook !== timeline)
			? safestRehearsal(aftermath)
			: undefined;
	return (
		best && {
			aftermath: aftermath!,
			best,
			trap: trapIn(aftermath!, best),
			doubtfulReturn: doubtfulReturnIn(best, aftermath!),
		}
	);
}
