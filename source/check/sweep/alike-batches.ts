import {cached} from '../../base/cached.js';
import type {Batch} from '../../engine/index.js';
import type {Host} from '../../project/project.js';
import type {Timeline} from '../../timeline/timeline.js';
import type {HarmCount, HarmCounts} from './harm-counts.js';
import type {Trials} from './trials.js';

/**
 * The same faults in the first two batches and the last one of a stretch of alike batches. The
 * faults that these stand for are `offset` batches into the stretch, which ends at `lastOffset`.
 */
export type Samples = {
	readonly trials: readonly [first: Trials, second: Trials, last: Trials];
	readonly offset: number;
	readonly lastOffset: number;
};

/** What the hosts at one place in two batches must share. Nothing for a host that is unique. */
type TraitsOf = (host: Host, batch: Batch) => readonly unknown[] | undefined;

/** Three are sampled, so a shorter stretch saves nothing. */
const shortestStretch = 4;

/** A fault acts otherwise near a play's ends, where no host has gone before or few come after. */
const isInner = ({number, play}: Batch) =>
	play.strategy === 'linear' && number > 0 && number < play.batches.length - 2;

/** For each host, the sizes of all the batches that it is in. */
function batchSizesOf({source}: Timeline): Map<Host, string> {
	const sizes = new Map<Host, string>();
	for (const {hosts} of source.batches) {
		for (const host of hosts) {
			sizes.set(host, `${sizes.get(host) ?? ''} ${hosts.length}`);
		}
	}

	return sizes;
}

/**
 * Finds stretches of batches that differ only in how far the play has come. A fault then does the
 * same in each, but for counts such as "the hosts still to come", which change at a steady rate.
 * So a play of 8,000 batches costs no more simulations than one of seven.
 */
export class AlikeBatches {
	/** All the trials, with the last batch of each stretch moved ahead of its inner ones. */
	readonly order: Trials[] = [];
	private readonly samples = new Map<Trials, Samples>();
	private readonly sampled = new Set<Trials>();
	private readonly numbers = new Map<unknown, number>();
	private sizes?: Map<Host, string>;

	constructor(
		private readonly healthy: Timeline,
		all: readonly Trials[],
		private readonly traitsOf: TraitsOf,
	) {
		const byBatch = new Map<Batch, Trials[]>();
		for (const trials of all) {
			cached(byBatch, trials.step.batch, (): Trials[] => []).push(trials);
		}

		let stretch: Trials[][] = [];
		let previous: {batch: Batch; shape?: string} | undefined;
		for (const [batch, trials] of byBatch) {
			const shape = this.shapeOf(batch, trials);
			const isNext = previous?.batch.index === batch.index - 1;
			if (shape === undefined || !isNext || shape !== previous!.shape) {
				this.add(stretch);
				stretch = [];
			}

			stretch.push(trials);
			previous = {batch, shape};
		}

		this.add(stretch);
	}

	samplesFor(trials: Trials): Samples | undefined {
		return this.samples.get(trials);
	}

	isSample(trials: Trials): boolean {
		return this.sampled.has(trials);
	}

	private add(stretch: readonly Trials[][]): void {
		const lastOffset = stretch.length - 1;
		const inner = stretch.length < shortestStretch ? [] : stretch.slice(2, -1);
		const outer = inner.length > 0 ? [stretch[0]!, stretch[1]!, stretch[lastOffset]!] : stretch;
		for (const trials of [...outer, ...inner].flat()) {
			this.order.push(trials);
		}

		for (const place of inner[0]?.keys() ?? []) {
			const trials = [outer[0]![place]!, outer[1]![place]!, outer[2]![place]!] as const;
			for (const sample of trials) {
				this.sampled.add(sample);
			}

			for (const [index, ofBatch] of inner.entries()) {
				this.samples.set(ofBatch[place]!, {trials, offset: index + 2, lastOffset});
			}
		}
	}

	/** Equal for batches with the same faults to try, on hosts with the same traits and delegates. */
	private shapeOf(batch: Batch, all: readonly Trials[]): string | undefined {
		const hasStretch = batch.play.batches.length >= shortestStretch + 3 && isInner(batch);
		const traits = hasStretch ? batch.hosts.map(host => this.traitsOf(host, batch)) : [undefined];
		if (traits.includes(undefined)) {
			return undefined;
		}

		this.sizes ??= batchSizesOf(this.healthy);
		const numberOf = (trait: unknown) => cached(this.numbers, trait, () => this.numbers.size);
		const places = new Map(batch.hosts.map((host, place) => [host, place]));
		const nameOf = (host: Host) => places.get(host) ?? host.name;
		return JSON.stringify([
			batch.play.index,
			traits.map(ofHost => ofHost!.map(trait => numberOf(trait))),
			batch.hosts.map(host => this.sizes!.get(host)),
			all.map(({kind, reference, code, hosts, step}) => [
				[kind, reference, code, step.index - batch.firstStep],
				hosts.map(host => nameOf(host)),
				step.outcomes.map(({delegates}) => delegates?.map(host => nameOf(host))),
			]),
		]);
	}
}

/** The harms of the fault at one place in a batch, if its samples lie on a straight line. */
export function interpolate(samples: Samples, place: number): HarmCounts | undefined {
	const [first, second, last] = samples.trials.map(({harms}) => harms[place]);
	if (!first || first.length !== second?.length || first.length !== last?.length) {
		return undefined;
	}

	if (first === second && first === last) {
		return first;
	}

	const countIn = (harms: HarmCounts, {cause, isMild}: HarmCount) =>
		harms.find(other => other.cause === cause && other.isMild === isMild)?.count ?? Number.NaN;
	const countAt = (offset: number, harm: HarmCount) =>
		harm.count + offset * (countIn(second, harm) - harm.count);
	return first.every(harm => countAt(samples.lastOffset, harm) === countIn(last, harm))
		? first.map(harm => ({...harm, count: countAt(samples.offset, harm)}))
		: undefined;
}
