import {type Datum, type Items, PartlyUnknown, Undefined, isContainer} from '../datum.js';
import {deepSearch} from '../deep-search.js';
import {OpenDict, Unknown} from '../values.js';
import {shortKey, termOf} from './constants.js';
import {definedness, not, yes} from './logic.js';
import {
	type Leaf,
	type LeafDetails,
	type Operator,
	type Term,
	operationTerm,
	changeOwner,
	choice,
	controller,
	leafTerm,
	leavesOf,
} from './term.js';

// What operations on unknown values give. `model` is the unknown that the result is named after.

/** A larger term becomes a leaf, so that deciding on it stays quick. */
const largestTerm = 400;

/** The first unknown in a value. An open dict stands for the unknown rest of its keys. */
export const unknownIn = deepSearch(value => {
	if (value instanceof OpenDict) {
		return value.rest;
	}

	return value instanceof Unknown ? value : undefined;
});

/**
 * A leaf for a value that is computed from these terms in a way that is not followed. Computing it
 * again in the same way gives the same leaf.
 */
export function opaqueLeaf(
	name: string,
	inputs: readonly Term[],
	details?: Partial<LeafDetails>,
): Leaf {
	const leaves = inputs.flatMap(input => leavesOf(input));
	const owners = new Set(leaves.map(({owner}) => owner));
	const [first] = owners.size === 0 ? [controller] : owners;
	const owner = owners.size > 1 ? undefined : first;
	const keys = inputs.map(input => (owner ? changeOwner(input, owner, undefined) : input).key);
	return leafTerm({
		id: shortKey(`${name}<${keys.join(',')}>`),
		owner,
		name: leaves[0]?.name,
		isFromFailure: leaves.some(leaf => leaf.isFromFailure),
		...details,
	});
}

export const withTerm = ({cause, subject}: Unknown, term: Term): Unknown =>
	new Unknown(cause, subject, term.size > largestTerm ? opaqueLeaf('large', [term]) : term);

/** The result of an operation that is not followed: a new unknown, with an identity of its own. */
export function opaque(model: Unknown, name: string, operands: Items): Unknown {
	const inputs = operands.flatMap(operand => {
		const inner = isContainer(operand) ? unknownIn(operand) : undefined;
		return inner ? [termOf(operand), inner.term] : termOf(operand);
	});
	return withTerm(model, opaqueLeaf(name, inputs));
}

const hidesUnknown = (value: Datum) => isContainer(value) && unknownIn(value) !== undefined;

/** The result of an operation that a guess can be followed through. */
export function applied(model: Unknown, operator: Operator, operands: Items): Unknown {
	const terms = operands.map(operand => termOf(operand));
	return operands.some(operand => hidesUnknown(operand))
		? opaque(model, operator.label ?? operator.name, operands)
		: withTerm(model, operationTerm(operator, terms));
}

/** One value or the other. With no branch, the test's own value stands there. */
export function choose(test: Unknown, whenTrue?: Datum, whenFalse?: Datum): Unknown {
	const [first, second] = [whenTrue, whenFalse].map(branch => {
		if (branch === undefined) {
			return undefined;
		}

		return termOf(hidesUnknown(branch) ? opaque(test, 'value', [branch]) : branch);
	});
	return withTerm(test, choice(test.term, first, second));
}

export const negation = (truth: boolean | Unknown): boolean | Unknown =>
	typeof truth === 'boolean' ? !truth : withTerm(truth, not(truth.term));

/** A vaulted value or a lookup's answer is there. A fact or a field of a result may not be. */
export function isUnknownDefined(value: Unknown): true | Unknown {
	const term = value instanceof PartlyUnknown ? yes : definedness(value.term);
	return term.key === yes.key || withTerm(value, term);
}

/** The value, or the fallback where it is undefined. */
export function orIfUndefined(value: Unknown, fallback: Datum): Unknown {
	const isDefined = isUnknownDefined(value);
	return isDefined === true ? value : choose(isDefined, value, fallback);
}

const notStored = new Undefined('The variable could not have been set', undefined);

/** A value that a task has stored, which it could not have done if that were undefined. */
export const asStored = (value: Unknown): Unknown => orIfUndefined(value, notStored);
