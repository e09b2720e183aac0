import type {LoggedRun} from './logged-run.js';
import {RunBuilder} from './run-builder.js';
import {tallyOf} from './tally.js';

/** Given several playbooks, Ansible prints a recap after each, and goes on counting. */
function continues(earlier: LoggedRun, later: LoggedRun): boolean {
	const before = new Map([...earlier.recap!].map(([{name}, recap]) => [name, recap]));
	const rows = [...later.recap!];
	const carried = rows.filter(([{name}]) => before.has(name));
	if (carried.length < before.size || ![...before.values()].some(({ok}) => ok > 0)) {
		return false;
	}

	const tally = tallyOf(later);
	return rows.every(([{id, name}, recap]) =>
		(['ok', 'changed'] as const).every(
			counter => recap[counter] === (before.get(name)?.[counter] ?? 0) + tally[id]![counter],
		),
	);
}

/** Numbers the runs of a log as they start, and keeps only the one that is asked for. */
export class Runs {
	count = 0;
	private chosen?: RunBuilder;
	private last?: RunBuilder;
	private beforeLast?: RunBuilder;

	/** Without `wanted`, the last run is kept. */
	constructor(private readonly wanted?: number) {}

	get kept(): RunBuilder | undefined {
		return this.wanted === undefined || this.wanted === this.count ? this.last : this.chosen;
	}

	start(): RunBuilder {
		this.joinPlaybooks();
		this.chosen = this.wanted === undefined ? undefined : this.kept;
		this.beforeLast = this.last;
		this.last = new RunBuilder();
		this.count++;
		return this.last;
	}

	/** Makes one run of the last two, if they turn out to be two playbooks of one command. */
	joinPlaybooks(): void {
		const {beforeLast, last} = this;
		const [earlier, later] =
			beforeLast?.recap && last?.recap ? [beforeLast.snapshot(), last.snapshot()] : [];
		if (earlier?.recap && later?.recap && continues(earlier, later)) {
			beforeLast!.append(later);
			this.last = beforeLast;
			this.beforeLast = undefined;
			this.chosen = this.chosen === this.last ? undefined : this.chosen;
			this.count--;
		}
	}
}
