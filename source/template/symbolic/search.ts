import {cached} from '../../base/cached.js';
import {type Datum, isEntries} from '../datum.js';
import {candidatesFor} from './candidates.js';
import {valueOf} from './evaluate.js';
import {Hints, distinctHints, hintsFrom, type Hint} from './hints.js';
import type {Constraint, Narrowed} from './narrowed.js';
import {type Leaf, type Term, identityOf} from './term.js';

/** Something that the value of a term has to meet. */
export type Goal = {readonly term: Term; readonly isMet: Constraint};

/** Values for leaves, by their identity. */
export type Examples = ReadonlyMap<string, Datum>;

/** A search that takes more steps than this counts as having found nothing. */
const mostSteps = 1500;

/**
 * Looks for values of leaves that meet goals and all that earlier guesses say. What it finds is
 * always right. It tries only likely values, so it can miss some.
 */
export class Search {
	readonly hints = new Hints();
	private readonly chosen = new Map<string, Datum>();
	private stepsLeft = 0;

	/** `terms` are all that it will be asked about. `known` has the leaves guessed about before. */
	constructor(
		terms: readonly Term[],
		private readonly known: ReadonlyMap<string, Narrowed>,
	) {
		for (const term of terms) {
			this.hints.add(term);
		}
	}

	/** Values that meet all the goals. Those of `earlier` are tried first. */
	find(goals: readonly Goal[], earlier: Examples = new Map()): Examples | undefined {
		this.chosen.clear();
		this.stepsLeft = mostSteps;
		const isFound = this.extend(goals, earlier, new Map()) === undefined;
		return isFound ? new Map([...earlier, ...this.chosen]) : undefined;
	}

	hintsOf(identity: string): Hint[] {
		const own = (each: string) => [
			...this.hints.of(each),
			...(this.known.get(each)?.knowledge.hints ?? []),
		];
		const ofPartners = this.hints.partnersOf(identity).flatMap(partner => {
			const example = this.known.get(partner)?.knowledge.example;
			const values = own(partner).filter(({kind}) => kind !== 'key');
			return [
				...values,
				...(example === undefined || isEntries(example) ? [] : hintsFrom(example)),
			];
		});
		return distinctHints([...own(identity), ...ofPartners]);
	}

	private candidates(leaf: Leaf, earlier: Examples): Iterable<Datum> {
		const identity = identityOf(leaf);
		const narrowed = this.known.get(identity);
		const example = narrowed?.knowledge.example;
		if (narrowed?.isFixed) {
			return [example!];
		}

		const first = earlier.has(identity) ? earlier.get(identity) : example;
		const all = new Set(candidatesFor(leaf, this.hintsOf(identity), first));
		return narrowed ? [...all.add(example!)].filter(value => narrowed.allows(value)) : all;
	}

	/** The leaves that the first unmet goal read, or else a leaf that some goal still needs. */
	private check(goals: readonly Goal[]): {culprits?: Set<string>; needed?: Leaf} {
		let needed: Leaf | undefined;
		for (const {term, isMet} of goals) {
			const culprits = new Set<string>();
			let last: Leaf | undefined;
			const value = valueOf(term, leaf => {
				const identity = identityOf(leaf);
				last = leaf;
				culprits.add(identity);
				return this.chosen.get(identity);
			});
			if (value === undefined) {
				needed ??= last;
			} else if (!isMet(value)) {
				return {culprits};
			}
		}

		return {needed};
	}

	/**
	Chooses the remaining values. If there are none, gives the leaves whose values are to blame.
	*/
	private extend(
		goals: readonly Goal[],
		earlier: Examples,
		options: Map<string, Iterable<Datum>>,
	): Set<string> | undefined {
		const {culprits, needed} = this.check(goals);
		if (!needed) {
			return culprits;
		}

		const identity = identityOf(needed);
		let blamed = new Set<string>();
		for (const value of cached(options, identity, () => this.candidates(needed, earlier))) {
			this.chosen.set(identity, value);
			const conflict =
				this.stepsLeft-- > 0 ? this.extend(goals, earlier, options) : new Set<string>();
			if (!conflict) {
				return undefined;
			}

			if (!conflict.has(identity)) {
				// No other value of this leaf would help.
				blamed = conflict;
				break;
			}

			blamed = new Set([...blamed, ...conflict]);
		}

		this.chosen.delete(identity);
		blamed.delete(identity);
		return blamed;
	}
}
