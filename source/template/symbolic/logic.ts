import {type Datum, Undefined, isEntries, isItems, nothing} from '../datum.js';
import {constant} from './constants.js';
import {type Operator, type Term, operationTerm, choice} from './term.js';

// Truth and definedness as terms.

export const yes = constant(true);
export const no = constant(false);

export const not = (term: Term): Term =>
	term.kind === 'constant' && typeof term.value === 'boolean'
		? constant(!term.value)
		: choice(term, no, yes);

/** Jinja's `and` of all the terms. */
export function allOf(terms: readonly Term[]): Term {
	const open = terms.filter(({key}) => key !== yes.key);
	return open.length > 1 ? choice(open[0]!, allOf(open.slice(1))) : (open[0] ?? yes);
}

export const anyOf = (terms: readonly Term[]): Term => not(allOf(terms.map(term => not(term))));

const defined: Operator = {name: 'defined', apply: value => !(value instanceof Undefined)};

/** Whether a value has a key, or is long enough for an index. */
export const hasMember: Operator = {
	name: 'has member',
	apply(owner: Datum, key: Datum) {
		if (typeof key !== 'number') {
			return isEntries(owner) && owner.has(key);
		}

		return (isItems(owner) || typeof owner === 'string') && owner.at(key) !== undefined;
	},
};

/** Whether an operator only asks what is there, and not what its value is. */
export const asksForPresence = (operator: Operator): boolean =>
	operator === defined || operator === hasMember;

/** Jinja's `is defined`. It is the constant `yes` where no part of the term can be missing. */
export function definedness(term: Term): Term {
	switch (term.kind) {
		case 'constant': {
			const {value} = term;
			const isError = value instanceof Undefined && value.name === undefined;
			return isError ? term : constant(!(value instanceof Undefined) && value !== nothing);
		}

		case 'leaf': {
			return term.mayBeAbsent ? operationTerm(defined, [term]) : yes;
		}

		case 'application': {
			return asksForPresence(term.operator)
				? yes
				: allOf(term.operands.map(operand => definedness(operand)));
		}

		case 'choice': {
			const [whenTrue, whenFalse] = [term.whenTrue, term.whenFalse].map(branch =>
				branch ? definedness(branch) : yes,
			);
			return whenTrue!.key === yes.key && whenFalse!.key === yes.key
				? yes
				: choice(term.test, whenTrue, whenFalse);
		}
	}
}
