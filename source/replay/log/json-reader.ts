import type {Recap, Status} from '../../engine/index.js';
import type {PartKind} from './json-scanner.js';
import type {LoggedResult} from './logged-run.js';
import {failureIn, fieldsOf, parseJson, textOf, type Fields} from './result-fields.js';
import {delegatesIn, recapFrom} from './result-lines.js';
import {isLoss, mostItems} from './results.js';
import {unnamedTask, type RunBuilder} from './run-builder.js';
import type {Runs} from './choose-run.js';

/** The JSON callbacks and ansible-runner have names of their own for two counters. */
const callbackCounters: Partial<Record<keyof Recap, string>> = {failed: 'failures'};
const runnerCounters: Partial<Record<keyof Recap, string>> = {
	failed: 'failures',
	unreachable: 'dark',
};

/** By the end of an event's name. */
const eventStatuses = new Map<string, Status>([
	['runner_on_ok', 'ok'],
	['runner_on_failed', 'failed'],
	['runner_on_skipped', 'skipped'],
	['runner_on_unreachable', 'unreachable'],
]);

function secondsOf(time: unknown): number | undefined {
	return Date.parse(textOf(time) ?? '') / 1000 || undefined;
}

const flaggedStatuses = ['unreachable', 'failed', 'skipped'] as const;

function statusIn(fields: Fields, reported?: Status): Status {
	const status = reported ?? flaggedStatuses.find(flag => fields[flag] === true) ?? 'ok';
	return status === 'ok' && fields.changed === true ? 'changed' : status;
}

function itemsIn({results}: Fields): LoggedResult['items'] {
	if (!Array.isArray(results)) {
		return undefined;
	}

	const items = results
		.slice(0, mostItems)
		.map(item => fieldsOf(item))
		.filter(item => 'ansible_loop_var' in item || 'item' in item);
	const labelOf = ({_ansible_item_label: label, item}: Fields) =>
		(textOf(label ?? item) ?? JSON.stringify(label ?? item ?? null)).slice(0, 200);
	return items.length > 0
		? items.map(item => ({label: labelOf(item), status: statusIn(item)}))
		: undefined;
}

function resultIn(fields: Fields, reported?: Status, delegates?: readonly string[]): LoggedResult {
	const name = textOf(fields.include);
	const result = {
		status: statusIn(fields, reported),
		delegates,
		items: itemsIn(fields),
		included: name === undefined ? undefined : {name, count: 1},
	};
	return isLoss(result) ? {...result, ...failureIn(fields)} : result;
}

/** Reads the json and jsonl callbacks, and the events of ansible-runner and AWX. */
export class JsonReader {
	private run?: RunBuilder;
	private taskId: unknown;
	/** Events that came before their turn, by their counter. AWX lists them in any order. */
	private readonly early = new Map<number, {readonly event: Fields; readonly line: number}>();
	private nextCounter = 1;

	constructor(private readonly runs: Runs) {}

	get isMidRun(): boolean {
		return this.run !== undefined && !this.run.recap;
	}

	read(kind: PartKind, text: string, line: number): void {
		const value = parseJson(text);
		if (value === undefined && this.isMidRun) {
			this.run!.unreadLine ??= line;
		}

		const fields = fieldsOf(value);
		switch (kind) {
			case 'play': {
				this.startPlay(fields.name, line);
				break;
			}

			case 'task': {
				this.startTask(fieldsOf(fields.task), line);
				this.addResults(fields, line);
				break;
			}

			case 'stats': {
				this.addStats(fields);
				break;
			}

			case 'event': {
				this.readCallbackEvent(fields, line);
				this.queueRunnerEvent(fields, line);
			}
		}
	}

	/** Reads the events that wait for one which has not come. */
	flush(): void {
		for (const [counter, {event, line}] of [...this.early].sort(([a], [b]) => a - b)) {
			this.readRunnerEvent(event, line);
			this.nextCounter = counter + 1;
		}

		this.early.clear();
	}

	private currentRun(): RunBuilder {
		if (!this.run || this.run.recap) {
			this.run = this.runs.start();
		}

		return this.run;
	}

	private startPlay(name: unknown, line: number): void {
		this.currentRun().startBatch(textOf(name) ?? '', line);
		this.taskId = undefined;
	}

	private startTask({id, name, duration}: Fields, line: number, isHandler = false): void {
		const start = secondsOf(fieldsOf(duration).start);
		const shown = (textOf(name) ?? '').trim() || unnamedTask;
		this.currentRun().startTask({name: shown, isHandler, line, start});
		this.taskId = id;
	}

	private addResults({task, hosts}: Fields, line: number, status?: Status): void {
		const run = this.currentRun();
		const end = secondsOf(fieldsOf(fieldsOf(task).duration).end);
		for (const [name, fields] of Object.entries(fieldsOf(hosts))) {
			run.add(run.host(name), run.pool.share(resultIn(fieldsOf(fields), status)), line, end);
		}
	}

	private addStats(stats: Fields): void {
		const run = this.currentRun();
		run.startRecap();
		for (const [name, value] of Object.entries(stats)) {
			const counters = fieldsOf(value);
			run.hasShortRecap = !('rescued' in counters);
			run.recap!.set(
				run.host(name),
				recapFrom(counter => counters[callbackCounters[counter] ?? counter]),
			);
		}
	}

	private readCallbackEvent(event: Fields, line: number): void {
		const name = textOf(event._event)?.replace('v2_', '') ?? '';
		const task = fieldsOf(event.task);
		const status = eventStatuses.get(name);
		if (name === 'playbook_on_play_start') {
			this.startPlay(fieldsOf(event.play).name, line);
		} else if (name === 'playbook_on_stats') {
			this.addStats(fieldsOf(event.stats));
		} else if (name.endsWith('task_start')) {
			this.startTask(task, line, name.includes('handler'));
		} else if (status) {
			if (task.id !== this.taskId) {
				this.startTask(task, line);
			}

			this.addResults(event, line, status);
		}
	}

	private queueRunnerEvent(event: Fields, line: number): void {
		const {counter} = event;
		if (typeof event.event !== 'string') {
			return;
		}

		// A counter that comes round again belongs to the next job.
		if (typeof counter === 'number' && (counter < this.nextCounter || this.early.has(counter))) {
			this.flush();
			this.nextCounter = 1;
		}

		if (typeof counter === 'number' && counter > this.nextCounter) {
			this.early.set(counter, {event, line});
			return;
		}

		this.readRunnerEvent(event, line);
		for (let next; (next = this.early.get(++this.nextCounter));) {
			this.early.delete(this.nextCounter);
			this.readRunnerEvent(next.event, next.line);
		}
	}

	private readRunnerEvent(event: Fields, line: number): void {
		const name = event.event as string;
		const data = fieldsOf(event.event_data);
		const printed = textOf(event.stdout) ?? '';
		const status = eventStatuses.get(name);
		const isStart = name.endsWith('task_start');
		if (isStart || (status && data.task_uuid !== this.taskId)) {
			const role = textOf(data.role);
			const task = {
				id: data.task_uuid,
				name: `${role ? `${role} : ` : ''}${textOf(data.task) ?? ''}`,
				duration: {start: data.start ?? event.created},
			};
			this.startTask(task, line, printed.includes('RUNNING HANDLER'));
		}

		if (status) {
			this.addRunnerResult(event, status, line);
		} else
			switch (name) {
				case 'playbook_on_start': {
					this.run = undefined;

					break;
				}

				case 'playbook_on_play_start': {
					this.startPlay(data.play, line);

					break;
				}

				case 'playbook_on_no_hosts_matched': {
					Object.assign(this.run?.batches.at(-1) ?? {}, {matchedNoHosts: true});

					break;
				}

				case 'playbook_on_no_hosts_remaining': {
					Object.assign(this.run?.batches.at(-1) ?? {}, {ranOutOfHosts: true});

					break;
				}

				case 'playbook_on_stats': {
					this.addRunnerStats(data);

					break;
				}
				// No default
			}
	}

	private addRunnerResult(event: Fields, status: Status, line: number): void {
		const run = this.currentRun();
		const data = fieldsOf(event.event_data);
		const printed = textOf(event.stdout) ?? '';
		const arrow = printed.includes(' -> ') ? /^.{0,300}? -> ([^\]\s]+)]/.exec(printed) : undefined;
		const found = resultIn(fieldsOf(data.res), status, delegatesIn(arrow?.[1]));
		const isIgnored =
			isLoss(found) && (data.ignore_errors === true || printed.includes('...ignoring'));
		const result = run.pool.share(isIgnored ? {...found, handled: 'ignored'} : found);
		const host = run.host(textOf(data.host ?? event.host_name) ?? '');
		run.add(host, result, line, secondsOf(event.created));
	}

	/** Here each counter lists its hosts. */
	private addRunnerStats(data: Fields): void {
		const run = this.currentRun();
		run.startRecap();
		for (const name of Object.keys(fieldsOf(data.processed))) {
			const count = (counter: keyof Recap) => {
				const byHost = fieldsOf(data[runnerCounters[counter] ?? counter]);
				return Object.hasOwn(byHost, name) ? byHost[name] : 0;
			};

			run.recap!.set(run.host(name), recapFrom(count));
		}
	}
}
