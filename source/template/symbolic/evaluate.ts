import {SizeError} from '../budget.js';
import {type Datum, Undefined} from '../datum.js';
import {isTruthy} from '../python/types.js';
import {TemplateError} from '../values.js';
import {partsOf, type Leaf, type Term} from './term.js';

/** Gives a leaf's value, or undefined if it has none yet. */
export type LeafReader = (leaf: Leaf) => Datum | undefined;

const broken = new Undefined('The expression fails on these values', undefined);

/** An operation that fails gives an undefined value, as one on an undefined value does. */
export function orBroken(compute: () => Datum): Datum {
	try {
		return compute();
	} catch (error) {
		// A value that is only being tried, such as a list for `memory * 1048576`, must not end the
		// run.
		if (error instanceof TemplateError || error instanceof SizeError) {
			return broken;
		}

		throw error;
	}
}

/** A term's value for given values of its leaves. Undefined if it needs a leaf that has none. */
export function valueOf(term: Term, read: LeafReader): Datum | undefined {
	switch (term.kind) {
		case 'constant': {
			return term.value;
		}

		case 'leaf': {
			return read(term);
		}

		case 'choice': {
			const test = valueOf(term.test, read);
			if (test === undefined || test instanceof Undefined) {
				return test && broken;
			}

			const branch = isTruthy(test) ? term.whenTrue : term.whenFalse;
			return branch ? valueOf(branch, read) : test;
		}

		case 'application': {
			const values: Datum[] = [];
			for (const operand of term.operands) {
				const value = valueOf(operand, read);
				if (value === undefined) {
					return undefined;
				}

				values.push(value);
			}

			return orBroken(() => term.operator.apply(...values));
		}
	}
}

/** The undefined value that a branch of the term leads to, as in `unknown or missing`. */
export function undefinedIn(term: Term): Undefined | undefined {
	if (term.kind === 'choice') {
		return partsOf(term)
			.map(part => undefinedIn(part))
			.find(Boolean);
	}

	const value = term.kind === 'constant' ? term.value : undefined;
	return value instanceof Undefined && value.at ? value : undefined;
}

/** Whether a value counts as true or as false. An undefined one is neither. */
export const hasTruth = (value: Datum, truth: boolean): boolean =>
	!(value instanceof Undefined) && isTruthy(value) === truth;
