import {cached} from '../../base/cached.js';
import {isInclude} from '../../engine/actions/include.js';
import type {Fault} from '../../engine/inputs.js';
import {membersOf} from '../../engine/members.js';
import type {Step} from '../../engine/steps.js';
import type {Task} from '../../project/playbook.js';
import type {Host} from '../../project/project.js';
import {referenceTo} from '../reference.js';
import type {Timeline} from '../timeline.js';
import type {Verdict} from './verdict.js';

/** `release` is a task failing on every host of its play. */
export type TrialKind = 'fail' | 'unreachable' | 'end_host' | 'end_batch' | 'end_play' | 'interrupt' | 'release';

export type Widening = {readonly meta?: boolean; readonly interrupts?: boolean; readonly badRelease?: boolean};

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
	readonly verdicts: Array<Verdict | undefined>;
};

const isController = ({name}: Host) => name === 'localhost' || name === '127.0.0.1';

/** The fault as a flag would give it. */
export function faultOf({kind, step, reference, start}: Pick<Trials, 'kind' | 'step' | 'reference' | 'start'>, host: string): Fault {
	const task = start > 1 ? `${reference}#${start}` : reference;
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
				kind: 'meta', verb: kind, host, task,
			};
		}
	}
}

function kindsAt(step: Step, widening: Widening): {eachHost: TrialKind[]; once: TrialKind[]} {
	const canFail = !isInclude(step.task.module);
	const canPrecede = widening.meta && step.kind === 'task' && !step.task.implicit;
	return {
		eachHost: [...canFail ? ['fail' as const] : [], 'unreachable', ...canPrecede ? ['end_host' as const] : []],
		once: [
			...canPrecede ? ['end_batch', 'end_play'] as const : [],
			...widening.interrupts ? ['interrupt' as const] : [],
			...widening.badRelease && canFail && step.batch.number === 0 ? ['release' as const] : [],
		],
	};
}

/** Every fault to try, in the order of the healthy run. */
export function listTrials(healthy: Timeline, widening: Widening): Trials[] {
	const references = new Map<Task, string>();
	const starts = new Map<string, {anywhere: number; byHost: number[]}>();
	const delegates = [...healthy.chronicle.delegates.keys()].filter(host => !isController(host));
	const all: Trials[] = [];
	for (const step of healthy.steps.filter(({kind}) => kind !== 'meta')) {
		const reference = cached(references, step.task, () => referenceTo(healthy, step.task));
		const counts = cached(starts, reference, () => ({anywhere: 0, byHost: []}));
		const byStart = new Map<number, Host[]>();
		counts.anywhere++;
		for (const [index, host] of step.hosts.entries()) {
			const start = (counts.byHost[host.id] ?? 0) + 1;
			counts.byHost[host.id] = start;
			if (step.outcomes[index]!.status !== 'skipped') {
				cached(byStart, start, (): Host[] => []).push(host);
			}
		}

		const add = (kind: TrialKind, start: number, hosts: readonly Host[], areOutside = false) => hosts.length > 0 && all.push({
			step, kind, reference, start, hosts, areOutside, verdicts: hosts.map(() => undefined),
		});
		const {eachHost, once} = kindsAt(step, widening);
		for (const [start, hosts] of byStart) {
			for (const kind of eachHost) {
				add(kind, start, kind === 'unreachable' && hosts.some(host => isController(host)) ? hosts.filter(host => !isController(host)) : hosts);
			}
		}

		for (const [start, hosts] of [...byStart].slice(0, 1)) {
			add('unreachable', counts.anywhere, delegates.filter(host => !membersOf(step.batch.play.hosts).has(host)), true);
			for (const kind of once) {
				add(kind, start, hosts.slice(0, 1));
			}
		}
	}

	return all;
}
