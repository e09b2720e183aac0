import {bareModuleName} from '../project/playbook/module-names.js';
import {cached} from '../base/cached.js';
import {printable} from '../base/printable.js';
import {placeOf} from '../project/tasks/outline.js';
import type {Effect, Pairing} from '../engine/index.js';
import type {Play, Task} from '../project/playbook.js';
import type {Project} from '../project/project.js';
import type {Dict, Value} from '../template/values.js';
import type {PairMarks} from '../setup/setup.js';
import {renderedArguments, searchableText} from './arguments.js';
import {families, pairKey, pairLabel, type Half} from './half.js';
import {halvesOfModule} from './modules.js';
import {findUnpaired} from './unpaired.js';
import {readTask, survey, type TaskHalves, type Sighting} from './survey.js';

/** A task's part in a pair. */
export type PairRole = Pick<Effect, 'direction' | 'affects'> &
	Pick<TaskHalves, 'source'> & {readonly label: string};

type Reader = ReturnType<Pairing['readerFor']>;

const isServing = (half: Half, direction: Half['direction']) =>
	half.direction === direction &&
	families[half.family].affects === 'serving' &&
	// A service that is merely started was not out before.
	(direction === 'out' || half.family !== 'service');

/** Whether it takes a host out of a pool or a cluster, and does not merely stop a service. */
export const isPoolDrain = (half: Half): boolean =>
	isServing(half, 'out') && half.family !== 'service';

/** The paired steps of a project. */
export class Pairs implements Pairing {
	/** The tasks that were recognised, in the playbook's order. */
	readonly recognised: readonly Sighting[];
	readonly hasDrain: boolean;
	readonly hasOnlyReturn: boolean;
	private readonly readings = new WeakMap<Task, TaskHalves | undefined>();
	private readonly readers = new WeakMap<Task, Reader>();
	private readonly effects = new Map<string, readonly Effect[]>();
	private readonly sightings: ReadonlyMap<string, Sighting>;
	private readonly loners: ReadonlyMap<string, ReadonlySet<string>>;
	private readonly rollouts: ReadonlySet<Play>;
	private readonly returning: ReadonlySet<Play | undefined>;
	private hostNames?: ReadonlySet<string>;

	constructor(
		private readonly project: Project,
		private readonly marks: PairMarks,
	) {
		const sightings = survey(project, marks);
		this.sightings = new Map(sightings.map(sighting => [placeOf(sighting.task), sighting]));
		this.loners = findUnpaired(sightings);
		for (const {task, reading} of sightings) {
			this.readings.set(task, reading);
		}

		this.recognised = sightings.filter(({task}) => this.halvesOf(task).length > 0);
		const playsThat = (direction: Half['direction']) =>
			new Set(
				this.recognised
					.filter(({task}) => this.halvesOf(task).some(half => isServing(half, direction)))
					.map(({play}) => play),
			);
		const draining = playsThat('out');
		const rollouts = project.plays.filter(
			play => play.keywords.serial !== undefined || draining.has(play),
		);
		this.hasDrain = draining.size > 0;
		this.rollouts = new Set(rollouts.length > 0 ? rollouts : project.plays);
		this.returning = playsThat('back');
		this.hasOnlyReturn = !this.hasDrain && this.returning.size > 0;
	}

	isRollout(play: Play): boolean {
		return this.rollouts.has(play);
	}

	hasPoolIn(play: Play): boolean {
		return this.recognised.some(
			sighting =>
				sighting.play === play && this.halvesOf(sighting.task).some(half => isPoolDrain(half)),
		);
	}

	hasReturnIn(play: Play): boolean {
		return this.returning.has(play);
	}

	halvesOf(task: Task): readonly Half[] {
		const halves = this.readingOf(task)?.halves;
		return halves ? this.withoutLoners(task, halves) : [];
	}

	of(task: Task): PairRole | undefined {
		const half = this.halvesOf(task).at(0);
		return (
			half && {
				direction: half.direction,
				affects: this.reachOf(task, half),
				label: printable(pairLabel(half)),
				source: this.readingOf(task)!.source,
			}
		);
	}

	/** The restarts that a task's text shows, for when it fails and so has no effects. */
	restartsOf(_task: Task): readonly Effect[] {
		return [];
	}

	/** The pair keys of the services that a task starts. */
	startsOf(_task: Task): readonly string[] {
		return [];
	}

	readerFor(task: Task): Reader {
		if (!this.readers.has(task)) {
			this.readers.set(task, this.makeReader(task));
		}

		return this.readers.get(task);
	}

	private readingOf(task: Task): TaskHalves | undefined {
		if (!this.readings.has(task)) {
			this.readings.set(task, readTask(task, this.marks, this.sightings.get(placeOf(task))?.play));
		}

		return this.readings.get(task);
	}

	private withoutLoners(task: Task, halves: readonly Half[]): readonly Half[] {
		const loners = this.loners.get(placeOf(task));
		// A service that a delegate runs says nothing about whether the host serves.
		const isDelegated = task.keywords.delegate_to !== undefined;
		return halves.filter(
			half =>
				!loners?.has(pairKey(half)) &&
				!(isDelegated && half.family === 'service' && half.detail !== undefined),
		);
	}

	private reachOf(task: Task, half: Half): Effect['affects'] {
		const {affects} = families[half.family];
		return affects === 'guard' && task.keywords.run_once?.value === true && !task.loop
			? 'fleet-guard'
			: affects;
	}

	private makeReader(task: Task): Reader {
		const reading = this.readingOf(task);
		const written = this.halvesOf(task);
		if (!reading || (written.length === 0 && reading.halves.length > 0)) {
			return undefined;
		}

		const loopsOverHosts =
			task.keywords.run_once?.value === true &&
			!searchableText(task.keywords.delegate_to?.value)?.includes('item');
		if (!reading.needsArguments) {
			const effects = this.effectsOf(task, written, '');
			return (_args, host, item) =>
				loopsOverHosts && typeof item === 'string'
					? this.effectsOf(task, written, host, item)
					: effects;
		}

		const module = bareModuleName(task.module);
		return (args: Dict, host: string, item?: Value) => {
			const read = renderedArguments(args);
			const rendered = halvesOfModule(module, read);
			const isUnreadable =
				rendered.length === 0 &&
				[...args.keys()].some(name => typeof name === 'string' && read(name) === undefined);
			// A stop that the text did not show has no known start, so it is no pair.
			const halves = isUnreadable
				? written
				: this.withoutLoners(task, rendered).filter(
						half => written.length > 0 || half.family !== 'service' || half.direction === 'back',
					);
			return this.effectsOf(
				task,
				halves,
				host,
				loopsOverHosts && typeof item === 'string' ? item : undefined,
			);
		};
	}

	private effectsOf(
		task: Task,
		halves: readonly Half[],
		host: string,
		item?: string,
	): readonly Effect[] | undefined {
		if (halves.length === 0) {
			return undefined;
		}

		const effects = halves.map(half => ({
			pair: pairKey(half),
			direction: half.direction,
			affects: this.reachOf(task, half),
			target: this.targetAmong([...(half.subjects ?? []), item], host),
		}));
		const key = effects
			.map(effect => `${effect.pair} ${effect.direction} ${effect.affects} ${effect.target ?? ''}`)
			.join('\n');
		return cached(this.effects, key, () => effects);
	}

	/** Balancers often know a host by another name; then the step is taken to act on the host that runs it. */
	private targetAmong(words: ReadonlyArray<string | undefined>, host: string): string | undefined {
		if (words.includes(host) || words.every(word => word === undefined)) {
			return undefined;
		}

		this.hostNames ??= new Set(this.project.inventory.hosts.map(({name}) => name));
		return words.find(word => word !== undefined && this.hostNames!.has(word));
	}
}
