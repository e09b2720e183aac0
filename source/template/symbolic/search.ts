import {cached} from '../../base/cached.js';
import {type Datum, isEntries} from '../datum.js';
import {candidatesFor} from './candidates.js';
import {valueOf} from './evaluate.js';
import {Hints, distinctHints, hintsFrom, type ValueHint} from './hints.js';
import type {Constraint, Narrowed} from './narrowed.js';
import type {Leaf, Term} from './term.js';

/** Something that the value of a term has to meet. */
export type Goal = {readonly term: Term; readonly isMet: Constraint};

/** Values for leaves, by their identity. */
export type Examples = ReadonlyMap<string, Datum>;

/** A goal that cannot be judged until a leaf has a value. */
type Waiting = {readonly goal: Goal; readonly leaf: Leaf};

/** The identities of the leaves whose values made a goal fail. */
type Blame = Set<string>;

/** A search that takes more steps than this counts as having found nothing. */
const mostSteps = 1500;

/**
 * Looks for values of leaves that meet goals and all that earlier guesses say. What it finds is
 * always right. It tries only likely values, so it can miss some.
 */
export class Search {
	private readonly hints = new Hints();
	private readonly options = new Map<string, readonly Datum[]>();
	private chosen = new Map<string, Datum>();
	private earlier: Examples = new Map();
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

	/** Values that meet a goal, and the `others` too, which the `earlier` values meet. */
	meet(
		goal: Goal,
		others: readonly Goal[] = [],
		earlier: Examples = new Map(),
	): Examples | undefined {
		this.earlier = earlier;
		const found = this.findFrom(earlier, [goal]);
		if (found ?? earlier.size === 0) {
			return found;
		}

		// The new goal is the one most likely to fail, so it comes first.
		return this.findFrom(new Map(), [goal, ...others]);
	}

	hintsOf(identity: string): ValueHint[] {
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

	private findFrom(fixed: Examples, goals: readonly Goal[]): Examples | undefined {
		this.chosen = new Map(fixed);
		this.stepsLeft = mostSteps;
		const judged = goals.flatMap(goal => this.judge(goal) ?? []);
		const waiting = judged.filter((each): each is Waiting => !(each instanceof Set));
		return waiting.length < judged.length || this.extend(waiting) ? undefined : this.chosen;
	}

	private candidates(leaf: Leaf): readonly Datum[] {
		const narrowed = this.known.get(leaf.identity);
		const example = narrowed?.knowledge.example;
		if (narrowed?.isFixed) {
			return [example!];
		}

		const usual = cached(this.options, leaf.identity, () => {
			const all = [...new Set(candidatesFor(leaf, this.hintsOf(leaf.identity), example))];
			return narrowed ? all.filter(value => narrowed.allows(value)) : all;
		});
		const earlier = this.earlier.get(leaf.identity);
		return earlier === undefined ? usual : [earlier, ...usual.filter(value => value !== earlier)];
	}

	/** Undefined if the goal is met. */
	private judge(goal: Goal): Waiting | Blame | undefined {
		const read: Leaf[] = [];
		const value = valueOf(goal.term, leaf => {
			read.push(leaf);
			return this.chosen.get(leaf.identity);
		});
		if (value === undefined) {
			return {goal, leaf: read.at(-1)!};
		}

		return goal.isMet(value) ? undefined : new Set(read.map(({identity}) => identity));
	}

	/** Goes on after a leaf has been given a value. */
	private resume(waiting: readonly Waiting[], {identity}: Leaf): Blame | undefined {
		const left: Waiting[] = [];
		for (const each of waiting) {
			const judged = each.leaf.identity === identity ? this.judge(each.goal) : each;
			if (judged instanceof Set) {
				return judged;
			}

			if (judged) {
				left.push(judged);
			}
		}

		return this.extend(left);
	}

	/** Chooses the remaining values. Undefined if that succeeds. */
	private extend(waiting: readonly Waiting[]): Blame | undefined {
		const leaf = waiting[0]?.leaf;
		if (!leaf) {
			return undefined;
		}

		let blame: Blame = new Set();
		for (const value of this.candidates(leaf)) {
			this.chosen.set(leaf.identity, value);
			const conflict = this.stepsLeft-- > 0 ? this.resume(waiting, leaf) : new Set<string>();
			if (!conflict) {
				return undefined;
			}

			if (!conflict.has(leaf.identity)) {
				// No other value of this leaf would help.
				blame = conflict;
				break;
			}

			for (const identity of conflict) {
				blame.add(identity);
			}
		}

		this.chosen.delete(leaf.identity);
		blame.delete(leaf.identity);
		return blame;
	}
}
