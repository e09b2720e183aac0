import {isInclude, writtenArgument, writtenText} from '../project/tasks/as-written.js';
import type {Outcome, Recap, Status, Step} from '../engine/index.js';
import {printable} from '../base/printable.js';
import type {Task} from '../project/playbook.js';
import type {Host} from '../project/project.js';
import {isTrouble} from '../timeline/event-index.js';
import type {Timeline} from '../timeline/timeline.js';
import {describeCounts} from './step.js';
import {failureReason} from './task-results.js';
import {formatNumber} from './words.js';

export type OutputLine = {readonly text: string; readonly tone: 'heading' | 'plain' | Status};
export type OutputOptions = {readonly width?: number; readonly maxHosts?: number};

const blank: OutputLine = {text: '', tone: 'plain'};
const banner = (title: string, width: number): OutputLine[] => [
	blank,
	{text: `${title} ${'*'.repeat(Math.max(3, width - title.length - 1))}`, tone: 'heading'},
];

const includedName = (task: Task) =>
	writtenText(
		['_raw_params', 'file', 'name', 'role']
			.map(name => writtenArgument(task, name))
			.find(Boolean) ?? '',
	);

function resultLines(step: Step, host: Host, outcome: Outcome): OutputLine[] {
	const {status, items, delegates, message} = outcome;
	const where = (delegate?: Host) =>
		delegate && delegate !== host && status !== 'skipped'
			? `[${host.name} -> ${delegate.name}]`
			: `[${host.name}]`;
	const word = (each: Status) => (each === 'skipped' ? 'skipping' : each);
	const lines = (items ?? []).map((item, index): OutputLine => {
		const delegate = delegates?.[delegates.length === items!.length ? index : 0];
		const arrow = item.status === 'failed' ? '' : '=> ';
		return {
			text: `${word(item.status)}: ${where(delegate)} ${arrow}(item=${item.label})`,
			tone: item.status,
		};
	});
	if (isTrouble(outcome)) {
		const reason = JSON.stringify(
			status === 'unreachable'
				? 'Failed to connect to the host'
				: (message ?? failureReason(outcome) ?? 'Task failed'),
		);
		const result =
			status === 'unreachable'
				? `UNREACHABLE! => {"changed": false, "msg": ${reason}, "unreachable": true}`
				: `FAILED! => {"changed": ${Boolean(outcome.changed)}, "msg": ${reason}}`;
		lines.push(
			{text: `fatal: ${where(delegates?.at(-1))}: ${result}`, tone: status},
			...(outcome.handled === 'ignored' ? [{text: '...ignoring', tone: 'skipped'} as const] : []),
		);
	} else if (isInclude(step.task.module) && status !== 'skipped') {
		lines.push({text: `included: ${includedName(step.task)} for ${host.name}`, tone: 'skipped'});
	} else if (message !== undefined) {
		lines.push(
			...[
				`${word(status)}: ${where(delegates?.[0])} => {`,
				`    "msg": ${JSON.stringify(message)}`,
				'}',
			].map(text => ({text, tone: status})),
		);
	} else if (lines.length === 0) {
		lines.push({text: `${word(status)}: ${where(delegates?.[0])}`, tone: status});
	}

	return lines;
}

/** Up to `most` places in the list, in order, with those in trouble sure to be among them. */
function indexesToShow(
	length: number,
	most: number,
	isUrgent: (index: number) => boolean,
): number[] {
	const all = Array.from({length}, (_, index) => index);
	return length <= most
		? all
		: [...all.filter(index => isUrgent(index)), ...all.filter(index => !isUrgent(index))]
				.slice(0, most)
				.sort((a, b) => a - b);
}

/** A step as ansible-playbook prints it, with its play's banner if it opens a batch. */
export function outputOf(
	timeline: Timeline,
	step: Step,
	{width = 80, maxHosts = Infinity}: OutputOptions = {},
): OutputLine[] {
	const before = timeline.steps[step.index - 1];
	const isNewTask = step.batch.play.strategy === 'linear' || before?.task !== step.task;
	const lines =
		step.index === step.batch.firstStep ? banner(`PLAY [${step.batch.play.name}]`, width) : [];
	if (step.kind === 'meta') {
		lines.push(...banner(`TASK [${step.task.module === 'meta' ? step.name : 'meta'}]`, width));
	} else if (lines.length > 0 || isNewTask) {
		lines.push(
			...banner(`${step.kind === 'handler' ? 'RUNNING HANDLER' : 'TASK'} [${step.name}]`, width),
		);
	}

	const shown = new Set(
		indexesToShow(step.hosts.length, maxHosts, index => isTrouble(step.outcomes[index]!)),
	);
	for (const index of shown) {
		const outcome = step.outcomes[index]!;
		lines.push(
			...(step.kind === 'meta' && outcome.status !== 'skipped'
				? []
				: resultLines(step, step.hosts[index]!, outcome)),
		);
	}

	if (shown.size < step.hosts.length && step.kind !== 'meta') {
		const outcomes = step.outcomes.filter((_, index) => !shown.has(index));
		lines.push({text: `(and ${describeCounts({outcomes})})`, tone: 'plain'});
	}

	const isStoppedByKeyword = step.decisions.some(
		decision => decision.rule === 'stop' && ['fatal', 'budget'].includes(decision.cause.rule),
	);
	if (isStoppedByKeyword) {
		lines.push(...banner('NO MORE HOSTS LEFT', width));
	}

	return lines.map(line => ({...line, text: printable(line.text)}));
}

export const recapColumns = [
	'ok',
	'changed',
	'unreachable',
	'failed',
	'skipped',
	'rescued',
	'ignored',
] as const;

const recapText = (recap: Recap): string =>
	recapColumns
		.map(column => `${column}=${String(recap[column]).padEnd(4)}`)
		.join(' ')
		.trimEnd();

export function recapTone(recap: Recap): Status {
	return (['unreachable', 'failed', 'changed'] as const).find(column => recap[column] > 0) ?? 'ok';
}

/** The recap as Ansible prints it, sorted by name. */
export function recapLines(
	recaps: ReadonlyMap<Host, Recap>,
	{width = 80, maxHosts = Infinity}: OutputOptions = {},
): OutputLine[] {
	const rows = [...recaps].sort(([a], [b]) => (a.name < b.name ? -1 : 1));
	const shown = indexesToShow(
		rows.length,
		maxHosts,
		index => rows[index]![1].failed + rows[index]![1].unreachable > 0,
	).map(index => rows[index]!);
	return [
		...banner('PLAY RECAP', width),
		...shown.map(([host, recap]) => ({
			text: `${printable(host.name).padEnd(26)} : ${recapText(recap)}`,
			tone: recapTone(recap),
		})),
		...(shown.length < rows.length
			? [{text: `(and ${formatNumber(rows.length - shown.length)} more)`, tone: 'plain'} as const]
			: []),
	];
}
