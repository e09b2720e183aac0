import {type Datum, Undefined} from '../datum.js';
import {areEqual} from '../python/compare.js';
import {isTruthy, typeOf} from '../python/types.js';
import {Unknown} from '../values.js';
import {orBroken, valueOf} from './evaluate.js';
import type {ValueHint} from './hints.js';
import type {Leaf, Term} from './term.js';

export type Constraint = (value: Datum) => boolean;

type Knowledge = {
	/** A value that meets every constraint, and so shows that the guesses can all be right. */
	readonly example: Datum;
	readonly constraints: readonly Constraint[];
	readonly hints: readonly ValueHint[];
	/** The keys of the guesses that the constraints came from. */
	readonly guesses: readonly string[];
};

/** Past this many guesses a leaf keeps its example for good, so that later ones cost no more. */
const mostGuesses = 24;

/** A leaf, with all that the guesses so far say of it. */
export class Narrowed extends Unknown {
	constructor(
		readonly leaf: Leaf,
		readonly knowledge: Knowledge,
	) {
		super('result', leaf.id, leaf);
	}

	get isFixed(): boolean {
		return this.knowledge.guesses.length >= mostGuesses;
	}

	allows(value: Datum): boolean {
		return this.knowledge.constraints.every(constraint => constraint(value));
	}
}

const isSame = (a: Datum, b: Datum) =>
	a === b ||
	(!(a instanceof Undefined) && typeOf(a) === typeOf(b) && orBroken(() => areEqual(a, b)) === true);

/**
 * Breaks a constraint on a term into constraints on single leaves, which together imply it. Where
 * it could be met in several ways, they keep to the way in which the examples meet it.
 */
export function* splitConstraint(
	term: Term,
	constraint: Constraint,
	exampleOf: (leaf: Leaf) => Datum | undefined,
): Generator<[Leaf, Constraint]> {
	switch (term.kind) {
		case 'leaf': {
			yield [term, constraint];

			break;
		}

		case 'choice': {
			const test = valueOf(term.test, exampleOf)!;
			const truthOf = (value: Datum) => (value instanceof Undefined ? undefined : isTruthy(value));
			const truth = truthOf(test);
			const branch = truth ? term.whenTrue : term.whenFalse;
			const isOwnValue = truth !== undefined && !branch;
			const takesSameBranch: Constraint = value =>
				truthOf(value) === truth && (!isOwnValue || constraint(value));
			yield* splitConstraint(term.test, takesSameBranch, exampleOf);
			if (branch && truth !== undefined) {
				yield* splitConstraint(branch, constraint, exampleOf);
			}

			break;
		}

		case 'application': {
			const values: Datum[] = term.operands.map(operand => valueOf(operand, exampleOf)!);
			const free = term.operands.findIndex(({kind}) => kind !== 'constant');
			const asFree: Constraint = value =>
				constraint(orBroken(() => term.operator.apply(...values.with(free, value))));
			for (const [index, operand] of term.operands.entries()) {
				const asFixed: Constraint = value => isSame(value, values[index]!);
				yield* splitConstraint(operand, index === free ? asFree : asFixed, exampleOf);
			}

			break;
		}
		// No default
	}
}
