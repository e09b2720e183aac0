import {cached} from '../../base/cached.js';
import {isInclude} from '../../project/tasks/as-written.js';
import {membersOf} from '../../project/inventory/host-lists.js';
import {triggerOf, type Fault, type Step} from '../../engine/index.js';
import {isController} from '../../project/inventory/roster.js';
import type {Task} from '../../project/playbook.js';
import type {Host} from '../../project/project.js';
import {fromStart, referenceTo} from '../../timeline/task-references.js';
import {TaskStarts} from '../../timeline/task-starts.js';
import {hostsThatRan} from '../../timeline/step-counts.js';
import type {Timeline} from '../../timeline/timeline.js';
import type {HarmCounts} from './harm-counts.js';

/** `release` is a task failing on every host of its play. */
export type TrialKind =
	'fail' | 'unreachable' | 'end_host' | 'end_batch' | 'end_play' | 'interrupt' | 'release';

/** The kinds of fault to try beside failures and lost connections. */
export type ExtraFaults = {
	readonly meta?: boolean;
	readonly interrupts?: boolean;
	readonly badRelease?: boolean;
};

/** One kind of fault at one step of the healthy run, tried on each of some hosts in turn. */
export type Trials = {
	readonly step: Step;
	readonly kind: TrialKind;
	readonly reference: string;
	/** Which start of the task this is for these hosts. */
	readonly start: number;
	readonly hosts: readonly Host[];
	/** The hosts are delegates from outside the play. */
	readonly areOutside: boolean;
	/** One for each host, filled in as the sweep goes. */
	readonly harms: Array<HarmCounts | undefined>;
};

/** One fault of a sweep. */
export type Trial = {readonly trials: Trials; readonly host: Host};

/** The fault as a flag would give it. */
export function faultOf(
	{kind, step, reference, start}: Pick<Trials, 'kind' | 'step' | 'reference' | 'start'>,
	host: string,
): Fault {
	const task = fromStart(reference, start);
	switch (kind) {
		case 'fail':
		case 'unreachable':
		case 'interrupt': {
			return {kind, host, task};
		}

		case 'release': {
			return {kind: 'fail', host: step.batch.play.pattern, task};
		}

		default: {
			return {
				kind: 'meta',
				verb: kind,
				host,
				task,
			};
		}
	}
}

function kindsAt(step: Step, extra: ExtraFaults): {eachHost: TrialKind[]; once: TrialKind[]} {
	const canFail = !isInclude(step.task.module);
	const canPrecede = extra.meta && step.kind === 'task' && !step.task.implicit;
	return {
		eachHost: [
			...(canFail ? ['fail' as const] : []),
			'unreachable',
			...(canPrecede ? ['end_host' as const] : []),
		],
		once: [
			...(canPrecede ? (['end_batch', 'end_play'] as const) : []),
			...(extra.interrupts ? ['interrupt' as const] : []),
			...(extra.badRelease && canFail && step.batch.number === 0 ? ['release' as const] : []),
		],
	};
}

function trialsAt(
	step: Step,
	reference: string,
	starts: TaskStarts,
	{
		kind,
		hosts,
		areOutside = false,
	}: {kind: TrialKind; hosts: readonly Host[]; areOutside?: boolean},
): Trials[] {
	const trigger = kind === 'release' ? 'host' : triggerOf({kind});
	const byStart = new Map<number, Host[]>();
	for (const host of hosts) {
		cached(byStart, starts.next(host, trigger), (): Host[] => []).push(host);
	}

	return [...byStart].map(([start, hosts]) => ({
		step,
		kind,
		reference,
		start,
		hosts,
		areOutside,
		harms: hosts.map(() => undefined),
	}));
}

/** Every fault to try, in the order of the healthy run. */
export function listTrials(healthy: Timeline, extra: ExtraFaults): Trials[] {
	const references = new Map<Task, string>();
	const allStarts = new Map<string, TaskStarts>();
	const delegates = [...healthy.events.delegates.keys()].filter(host => !isController(host));
	return healthy.steps
		.filter(({kind}) => kind !== 'meta')
		.flatMap(step => {
			const reference = cached(references, step.task, () => referenceTo(healthy, step.task));
			const starts = cached(allStarts, reference, () => new TaskStarts());
			const hosts = hostsThatRan(step);
			const outside =
				hosts.length > 0
					? delegates.filter(host => !membersOf(step.batch.play.hosts).has(host))
					: [];
			const {eachHost, once} = kindsAt(step, extra);
			const trials = [
				...eachHost.map(kind => ({
					kind,
					hosts: kind === 'unreachable' ? hosts.filter(host => !isController(host)) : hosts,
				})),
				{kind: 'unreachable' as const, hosts: outside, areOutside: true},
				...once.map(kind => ({kind, hosts: hosts.slice(0, 1)})),
			].flatMap(subjects => trialsAt(step, reference, starts, subjects));
			starts.add(step);
			return trials;
		});
}
