import {cached} from '../base/cached.js';
import type {Effect, TaskUse} from '../engine/index.js';
import type {Task} from '../project/playbook.js';
import type {Project} from '../project/project.js';
import {pairKey, type Half} from './half.js';
import {searchableText} from './matching/task-call.js';

const runsOnce = (task: Task) => task.keywords.run_once?.value === true;
const delegatesToItem = (task: Task) =>
	searchableText(task.keywords.delegate_to?.value).includes('item');

/** A guard that is turned off once for all hosts is off for the fleet. */
export const reachOf = (task: Task, {affects}: Half): Effect['affects'] =>
	affects === 'guard' && runsOnce(task) && !task.loop ? 'fleet-guard' : affects;

/** A name that holds a template, a shell variable or a wildcard may be any of its family. */
const isOpenName = (detail = '') => /{{|[$*]/.test(detail);

/** Turns halves into the engine's effects. Equal lists are one array, which hosts can share. */
export class Effects {
	private readonly lists = new Map<string, readonly Effect[]>();
	private readonly onOwnHost = new WeakMap<readonly Half[], readonly Effect[]>();
	private hostNames?: ReadonlySet<string>;

	constructor(private readonly project: Project) {}

	/** The effects of one run of a task, on whichever hosts it names. */
	of(task: Task, halves: readonly Half[], use: TaskUse): readonly Effect[] | undefined {
		const targets = halves.map(half => this.targetsOf(task, half, use));
		if (halves.length > 0 && targets.every(list => list.length === 1 && list[0] === undefined)) {
			return cached(this.onOwnHost, halves, () => this.untargeted(task, halves));
		}

		const effects = halves.flatMap((half, index) =>
			targets[index]!.map(target => effectOf(task, half, target)),
		);
		return effects.length > 0 ? this.shared(effects) : undefined;
	}

	untargeted(task: Task, halves: readonly Half[]): readonly Effect[] {
		return this.shared(halves.map(half => effectOf(task, half)));
	}

	private shared(effects: readonly Effect[]): readonly Effect[] {
		const byKey = new Map(
			effects.map(effect => [
				`${effect.pair} ${effect.direction} ${effect.affects} ${effect.target ?? ''}`,
				effect,
			]),
		);
		return cached(this.lists, [...byKey.keys()].join('\n'), () => [...byKey.values()]);
	}

	private isHost(name: string): boolean {
		this.hostNames ??= new Set(this.project.inventory.hosts.map(host => host.name));
		return this.hostNames.has(name);
	}

	/**
	 * Undefined stands for the host that runs the task. Balancers often know a host by another name,
	 * and then the step is taken to act on that one too.
	 */
	private targetsOf(task: Task, half: Half, use: TaskUse): Array<string | undefined> {
		const {host, item, delegate} = use;
		const orOwn = (name: string) => (name === host() ? undefined : name);
		const named = (half.subjects ?? []).filter(word => this.isHost(word));
		if (half.guests) {
			return half.guests.filter(name => this.isHost(name)).map(name => orOwn(name));
		}

		const isLocal = half.family === 'service' || half.family === 'host' || half.isIncidental;
		if (isLocal && half.alone !== 'both') {
			if (delegate === undefined) {
				return [undefined];
			}

			return this.isHost(delegate) && delegate !== 'localhost' ? [orOwn(delegate)] : [];
		}

		if (named.length > 0) {
			return named.map(name => orOwn(name));
		}

		const isItemHost = typeof item === 'string' && runsOnce(task) && this.isHost(item);
		return [isItemHost && !delegatesToItem(task) ? orOwn(item) : undefined];
	}
}

const effectOf = (task: Task, half: Half, target?: string): Effect => ({
	pair: isOpenName(half.detail) ? half.family : pairKey(half),
	direction: half.direction as Effect['direction'],
	affects: reachOf(task, half),
	target,
});
