import {cached} from '../../base/cached.js';
import {LimitError, limits} from '../../base/limits.js';
import type {Recap} from '../../engine/index.js';
import type {Host} from '../../project/project.js';
import type {
	Banner,
	LogEnding,
	LoggedBatch,
	LoggedResult,
	LoggedRun,
	LoggedTask,
} from './logged-run.js';
import {isLoss, ResultPool} from './results.js';

export const unnamedTask = '(a task that the log does not name)';

/** A piece that is cut from a text keeps the whole text in memory. A copy does not. */
export const copyOf = (text: string): string =>
	// eslint-disable-next-line unicorn/prefer-structured-clone -- That is far slower for a string.
	JSON.parse(JSON.stringify(text)) as string;

const sortKeys = new WeakMap<Host, string>();
const sortKey = (host: Host) =>
	cached(sortKeys, host, () => host.name.replaceAll(/\d+/g, digits => digits.padStart(12, '0')));

/** A log has hosts in the order in which they answered. This puts web2 before web10. */
export const inNameOrder = (hosts: Iterable<Host>): Host[] =>
	[...hosts].sort((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1));

/** Collects one run from the events that any form of log gives. */
export class RunBuilder {
	readonly pool = new ResultPool();
	readonly batches: LoggedBatch[] = [];
	recap?: Map<Host, Recap>;
	ending: LogEnding = {kind: 'cut'};
	hasShortRecap = false;
	hasResults = false;
	isCheck = false;
	release?: string;
	endedAt?: number;
	unreadLine?: number;
	private readonly hosts: Host[] = [];
	private readonly hostsByName = new Map<string, Host>();
	private readonly names = new Map<string, string>();
	private readonly singles = new Map<LoggedResult, LoggedResult[]>();
	private taskCount = 0;
	/** The task that is being read, and who has reported in it. */
	private banner?: Banner;
	private reported: Host[] = [];
	private lastReported?: Host;
	private lastHosts: readonly Host[] = [];
	/** By host id: its latest result, when that came, and the task's place in the run. */
	private readonly results: Array<LoggedResult | undefined> = [];
	private readonly ends: number[] = [];
	private readonly taskNumbers: number[] = [];

	get isAwaitingResults(): boolean {
		return this.banner !== undefined && this.reported.length === 0;
	}

	host(name: string): Host {
		let host = this.hostsByName.get(name);
		if (!host) {
			if (this.hosts.length >= limits.hosts) {
				throw new LimitError(`The log names more than ${limits.hosts} hosts.`);
			}

			host = {id: this.hosts.length, name: copyOf(name)};
			this.hostsByName.set(host.name, host);
			this.hosts.push(host);
			this.results.push(undefined);
			this.ends.push(0);
			this.taskNumbers.push(-1);
		}

		return host;
	}

	startBatch(play: string | undefined, line: number): void {
		this.closeTask();
		// The recap of an earlier playbook on the same command line no longer counts everything.
		this.recap = undefined;
		this.batches.push({play: play === undefined ? undefined : this.shared(play), line, tasks: []});
	}

	startTask({name, isHandler, line, start}: Banner): void {
		this.closeTask();
		if (this.batches.length === 0) {
			this.startBatch(undefined, line);
		}

		if (++this.taskCount > limits.steps) {
			throw new LimitError(`The run in the log has more than ${limits.steps} steps.`);
		}

		this.banner = {name: this.shared(name), isHandler, line, start};
		this.ending = {kind: 'cut'};
	}

	setTaskStart(start: number): void {
		this.banner &&= {...this.banner, start: this.banner.start ?? start};
	}

	/** A host's result, or that of one item of its loop. */
	add(host: Host, result: LoggedResult, line: number, time?: number): void {
		const earlier = this.results[host.id];
		const isAgain = this.banner !== undefined && this.taskNumbers[host.id] === this.taskCount;
		this.hasResults = true;
		this.lastReported = host;
		this.endedAt = time ?? this.endedAt;
		if (isAgain && (result.items ?? earlier!.items ?? result.included)) {
			this.results[host.id] = this.pool.join(earlier!, result);
			this.ends[host.id] = time ?? 0;
			return;
		}

		if (isAgain || !this.banner) {
			this.startTaskWithoutBanner(line, time);
		} else if (earlier?.items && this.resumesLoop(host, result)) {
			return;
		}

		this.reported.push(host);
		this.results[host.id] = result;
		this.ends[host.id] = time ?? 0;
		this.taskNumbers[host.id] = this.taskCount;
	}

	/** `...ignoring` names no host. It follows that host's last line, unless another's slipped in. */
	ignoreFailure(): void {
		const isOpen = (host?: Host) => {
			const result = host && this.results[host.id];
			return result !== undefined && isLoss(result) && !result.handled;
		};

		const host = isOpen(this.lastReported)
			? this.lastReported
			: this.reported.find(host => isOpen(host));
		if (host) {
			this.replaceResult(host, this.pool.share({...this.results[host.id]!, handled: 'ignored'}));
		}
	}

	startRecap(time?: number): void {
		this.closeTask();
		this.recap ??= new Map();
		this.ending = {kind: 'recap'};
		this.endedAt = time ?? this.endedAt;
	}

	/** Takes in the run of a further playbook on the same command line. */
	append(next: LoggedRun): void {
		const own = new Map<readonly Host[], readonly Host[]>();
		const ownHosts = (hosts: readonly Host[]) =>
			cached(own, hosts, () => hosts.map(({name}) => this.host(name)));
		for (const batch of next.batches) {
			const tasks = batch.tasks.map(task => ({...task, hosts: ownHosts(task.hosts)}));
			this.batches.push({...batch, tasks});
		}

		this.recap = new Map([...next.recap!].map(([{name}, recap]) => [this.host(name), recap]));
		this.endedAt = next.endedAt;
	}

	/** The run so far. More may be added afterwards. */
	snapshot(): LoggedRun {
		const {ending, recap, hasShortRecap, release, isCheck, endedAt, unreadLine} = this;
		const last = this.batches.at(-1);
		const open = this.banner && this.openTask(this.banner);
		const batches = last
			? this.batches.with(-1, {...last, tasks: open ? [...last.tasks, open] : [...last.tasks]})
			: [];
		return {
			hosts: [...this.hosts],
			batches,
			ending,
			// A log that is cut right after the banner has no recap.
			recap: recap?.size === 0 && this.hasResults ? undefined : recap && new Map(recap),
			hasShortRecap,
			release,
			isCheck,
			endedAt,
			unreadLine,
		};
	}

	private shared(name: string): string {
		return this.names.get(name) ?? cached(this.names, copyOf(name), () => copyOf(name));
	}

	/** With results hidden, Ansible prints no banner for the task whose banner it printed last. */
	private startTaskWithoutBanner(line: number, start: number | undefined): void {
		const last = this.banner ?? this.batches.findLast(({tasks}) => tasks.length > 0)?.tasks.at(-1);
		this.startTask({
			name: last?.name ?? unnamedTask,
			isHandler: last?.isHandler ?? false,
			line,
			start,
		});
	}

	/** Under the free strategy, another task's banner can come between the items of one loop. */
	private resumesLoop(host: Host, result: LoggedResult): boolean {
		const earlier = this.results[host.id]!;
		const tasksBack = this.taskCount - this.taskNumbers[host.id]!;
		if (tasksBack < 2 || this.latestTaskOf(host)?.name !== this.banner!.name) {
			return false;
		}

		const label = result.items?.[0]?.label;
		const isNewItem = label !== undefined && !earlier.items!.some(item => item.label === label);
		const isSummary = !result.items && result.status === earlier.status;
		if (isNewItem || isSummary) {
			this.replaceResult(host, this.pool.join(earlier, result));
		}

		return isNewItem || isSummary;
	}

	/** Where the host last reported, if that is a closed task of this batch. */
	private latestTaskOf(host: Host): LoggedTask | undefined {
		const {tasks} = this.batches.at(-1)!;
		return tasks[tasks.length - (this.taskCount - this.taskNumbers[host.id]!)];
	}

	private replaceResult(host: Host, result: LoggedResult): void {
		this.results[host.id] = result;
		const task = this.latestTaskOf(host);
		if (task?.hosts.includes(host)) {
			task.results[task.hosts.indexOf(host)] = result;
		}
	}

	private openTask({name, isHandler, line, start}: Banner): LoggedTask {
		const {lastHosts, reported, taskNumbers, taskCount} = this;
		const isSame =
			lastHosts.length === reported.length &&
			lastHosts.every(host => taskNumbers[host.id] === taskCount);
		const hosts = isSame ? lastHosts : inNameOrder(reported);
		const isTimed = hosts.length > 0 && this.ends[hosts[0]!.id]! > 0;
		this.lastHosts = hosts.length > 0 ? hosts : lastHosts;
		return {
			name,
			isHandler,
			line,
			start,
			hosts,
			results: this.resultsOf(hosts),
			ends: isTimed ? hosts.map(host => this.ends[host.id]!) : undefined,
		};
	}

	/** Under `serial: 1`, a list for each task would take more memory than the log's text. */
	private resultsOf(hosts: readonly Host[]): LoggedResult[] {
		const results = hosts.map(host => this.results[host.id]!);
		const only = results.length === 1 ? results[0]! : undefined;
		return only && !only.items && !isLoss(only)
			? cached(this.singles, only, () => results)
			: results;
	}

	private closeTask(): void {
		if (this.banner) {
			this.batches.at(-1)!.tasks.push(this.openTask(this.banner));
			this.banner = undefined;
			this.reported = [];
		}
	}
}
