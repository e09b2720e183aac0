import {cached} from '../../base/cached.js';
import {formatPosition} from '../../base/position.js';
import type {Host} from '../../project/project.js';
import type {Timeline} from '../../timeline/timeline.js';
import {failedServing, leftOut} from './casualties.js';
import {
	capacity,
	guardsOff,
	lostHandlers,
	runaway,
	silentStop,
	stranded,
	type Injury,
} from './injuries.js';

/** Worst first. */
export const findingKinds = [
	'stranded',
	'left-out',
	'runaway',
	'failed-serving',
	'guard-off',
	'capacity',
	'silent-stop',
	'lost-handler',
] as const;
export type FindingKind = (typeof findingKinds)[number];

/** What is wrong at the end of one run. Harms of one kind and cause make one finding. `step` is where its first host came by it. */
export type Harm = Omit<Injury, 'host'> & {readonly cause: string; readonly hosts: readonly Host[]};

export type Standard = {
	/** What is wrong even without a fault. */
	readonly known: readonly Harm[];
	readonly minServing?: number;
	/** The run had its hosts isolated, so each is to be judged as if it were the only one in trouble. */
	readonly isIsolated?: boolean;
};

const causeOf = ({reason, guard, at}: Injury) =>
	`${guard ?? reason}${at ? ` ${formatPosition(at)}` : ''}`;

/** A host that is stranded or untouched anyway is no news, whatever the cause. */
function isKnown(injury: Injury, known: ReadonlyMap<Harm, ReadonlySet<Host>>): boolean {
	const {kind, host} = injury;
	const isSame = (harm: Harm) =>
		kind === 'stranded' || kind === 'silent-stop' || harm.cause === causeOf(injury);
	return [...known].some(
		([harm, hosts]) =>
			harm.kind === kind && (kind === 'capacity' || (isSame(harm) && (!host || hosts.has(host)))),
	);
}

/** Runs a timeline to its end, and says what is wrong there that the standard does not already know of. */
export function harmsIn(
	timeline: Timeline,
	{known: knownHarms, minServing = 0, isIsolated = false}: Standard,
): Harm[] {
	const end = timeline.at(Infinity);
	const known = new Map(knownHarms.map(harm => [harm, new Set(harm.hosts)]));
	const injuries = [
		...stranded(end),
		...leftOut(end),
		...runaway(timeline, isIsolated),
		...failedServing(end),
		...guardsOff(end),
		// The others' failures set the exit code of an isolated run. Alone, a host that is merely untouched has failed nothing.
		...(isIsolated || timeline.ending!.exitCode === 0 ? silentStop(end) : []),
		...lostHandlers(end),
		...capacity(timeline, minServing),
	];
	const harms = new Map<string, Harm & {hosts: Host[]}>();
	for (const injury of injuries.filter(injury => known.size === 0 || !isKnown(injury, known))) {
		const {kind, reason, guard, at, step, host} = injury;
		const cause = causeOf(injury);
		const harm = cached(harms, `${kind} ${cause}`, () => ({
			kind,
			reason,
			guard,
			at,
			step,
			cause,
			hosts: [],
		}));
		if (host) {
			harm.hosts.push(host);
		}
	}

	return [...harms.values()];
}
