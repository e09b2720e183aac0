import {cached} from '../base/cached.js';
import {isInAlways} from '../project/tasks/outline.js';
import type {Fault} from '../engine/index.js';
import type {Host} from '../project/project.js';
import {say} from '../explain/words.js';
import {findingKinds, harmsIn, type FindingKind, type Harm} from './sweep/harms.js';
import type {Sweep} from './sweep/sweep.js';
import {faultOf} from './sweep/trials.js';
import type {Timeline} from '../timeline/timeline.js';
import {adviceFor, type Advice} from './advice.js';
import {assumptionsBehind} from './deciding-assumptions.js';
import {describeHit, plainest, type Hit} from './examples.js';
import {explainHarm} from './explain.js';
import {Fingerprints} from './fingerprints.js';
import {linesOf, openPairOf, type FindingLine} from './lines.js';
import {triggersOf, type Trigger} from './triggers.js';
import {finishing, type Work} from './work.js';

export type Finding = Advice & {
	readonly kind: FindingKind;
	readonly cause: string;
	/** The same from one edit of the playbook to the next. */
	readonly id: string;
	/** None if it needs no fault. */
	readonly triggers: readonly Trigger[];
	/** How many faults bring it about, and the most hosts that one of them harms. */
	readonly faults: number;
	readonly mostHosts: number;
	/** The line to mend comes first. */
	readonly lines: readonly FindingLine[];
	/** The fault that `why` tells of, and the hosts that it harms. */
	readonly example?: Hit & {readonly fault: Fault};
	readonly hosts: readonly Host[];
	readonly why: string;
	/** Those that the example rests on. With any, the finding is only possible. */
	readonly assumptions: readonly string[];
};

type Group = {
	readonly kind: FindingKind;
	readonly cause: string;
	readonly hits: Hit[];
	faults: number;
	mostHosts: number;
};

function* groupByCause(sweep: Sweep): Work<Group[]> {
	const groups = new Map<string, Group>();
	for (const trials of sweep.trials) {
		for (const verdict of new Set(trials.verdicts)) {
			for (const {kind, cause, count} of verdict!) {
				const group = cached(groups, `${kind} ${cause}`, (): Group => ({
					kind,
					cause,
					hits: [],
					faults: 0,
					mostHosts: 0,
				}));
				group.hits.push({trials, host: trials.hosts[trials.verdicts.indexOf(verdict)]!});
				group.faults += trials.verdicts.filter(other => other === verdict).length;
				group.mostHosts = Math.max(group.mostHosts, count);
			}
		}

		yield;
	}

	return [...groups.values()];
}

type Told = Omit<Finding, 'id' | 'triggers' | 'faults' | 'mostHosts'>;

function tell(run: Timeline, harm: Harm, sweep: Sweep, example?: Finding['example']): Told {
	const opener =
		example?.fault.kind === 'meta' || example?.fault.kind === 'interrupt' ? 'With' : 'If';
	const premise = example
		? `${opener} ${describeHit(run, example)},`
		: `With no ${run.setup.faults.length > 0 ? 'further fault' : 'fault at all'},`;
	const explanation = explainHarm(run, harm, {minServing: sweep.options.minServing, example});
	const culprit =
		example && ['fail', 'unreachable'].includes(example.fault.kind) ? example.host.name : undefined;
	const isAboutCulprit =
		culprit !== undefined &&
		['drops', 'stays', 'is'].some(verb => explanation.startsWith(`${culprit} ${verb} `));
	return {
		...adviceFor(
			harm,
			harm.kind === 'guard-off' && isInAlways(run.project, openPairOf(run, harm)?.back),
		),
		kind: harm.kind,
		cause: harm.cause,
		lines: linesOf(run, harm, example?.trials),
		example,
		hosts: harm.hosts,
		why: say(
			run,
			`${premise} ${isAboutCulprit ? `it${explanation.slice(culprit.length)}` : explanation}`,
		),
		assumptions: assumptionsBehind(run, harm, example),
	};
}

/** The sweep only counted hosts, so one fault is run again for the names and the words. */
function* findingOf(
	sweep: Sweep,
	{kind, cause, hits, faults, mostHosts}: Group,
): Work<Omit<Finding, 'id'>> {
	const {healthy} = sweep;
	const hit = plainest(healthy, {kind, cause}, hits);
	const fault = faultOf(hit.trials, hit.host.name);
	const run = healthy.withFaults([...healthy.setup.faults, fault]);
	yield* finishing(run);
	const harm = harmsIn(run, sweep.standard).find(
		harm => harm.kind === kind && harm.cause === cause,
	)!;
	return {
		...tell(run, harm, sweep, {...hit, fault}),
		triggers: triggersOf(healthy, hits),
		faults,
		mostHosts,
	};
}

/** A healthy run that passes over some hosts does so by design. */
const isIntended = ({kind, reason}: Harm) =>
	kind === 'silent-stop' && (reason === 'end_host' || reason === 'untouched');

const worstFirst = (a: Omit<Finding, 'id'>, b: Omit<Finding, 'id'>) =>
	findingKinds.indexOf(a.kind) - findingKinds.indexOf(b.kind) ||
	Number(a.assumptions.length > 0) - Number(b.assumptions.length > 0) ||
	Number(a.example !== undefined) - Number(b.example !== undefined) ||
	b.mostHosts - a.mostHosts;

/** One finding for each cause in a finished sweep, worst first. */
export function* findingsOf(sweep: Sweep): Work<Finding[]> {
	const {healthy, known} = sweep;
	const findings: Array<Omit<Finding, 'id'>> = known
		.filter(harm => !isIntended(harm))
		.map(harm => ({
			...tell(healthy, harm, sweep),
			triggers: [],
			faults: 0,
			mostHosts: harm.hosts.length,
		}));
	for (const group of yield* groupByCause(sweep)) {
		if (!findings.some(({kind, cause}) => kind === group.kind && cause === group.cause)) {
			findings.push(yield* findingOf(sweep, group));
		}
	}

	const fingerprints = new Fingerprints(healthy.project);
	return findings.map(finding => ({...finding, id: fingerprints.next(finding)})).sort(worstFirst);
}
