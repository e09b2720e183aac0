import {allowDepth, spend} from './budget.js';
import {
	type Datum, Instance, PartlyUnknown, Undefined, fail, isEntries, isItems, kindOf, omit,
} from './datum.js';
import {Pending, emptyLike, resolve} from './lazy.js';
import {findUnfinished} from './plain.js';
import {Template} from './values.js';

export type Finishing = {
	/** Whether the value leaves the interpreter. One that is only printed may hold ranges and the like. */
	readonly isFinal: boolean;
	/** Whether a string with unknown parts becomes its text. */
	readonly showsParts?: boolean;
	readonly render?: (template: Template) => Datum;
};

function finishLeaf(value: Datum, how: Finishing, depth: number): Datum {
	if (value instanceof Template && how.render) {
		return finish(how.render(value), how, depth);
	}

	if (value instanceof Pending) {
		return finish(resolve(value), how, depth);
	}

	if (value instanceof Undefined) {
		throw value.toError();
	}

	if (value instanceof PartlyUnknown) {
		return how.showsParts ? value.text : value;
	}

	return how.isFinal && value !== omit && value instanceof Instance ? fail(`Type '${value.type}' is unsupported for variable storage`) : value;
}

/** A result as it is stored: tuples become lists, `omit` goes, and an undefined member is an error at last. */
export function finish(value: Datum, how: Finishing, depth = 0): Datum {
	if (typeof value !== 'object' || findUnfinished(value) === undefined) {
		return value;
	}

	allowDepth(depth);
	if (isItems(value)) {
		if (kindOf(value) === 'range') {
			return how.isFinal ? fail('Type \'range\' is unsupported for variable storage: add "| list"') : value;
		}

		spend(value.length);
		return value.map(member => finish(member, how, depth + 1)).filter(member => member !== omit);
	}

	if (isEntries(value)) {
		spend(value.size);
		const finished = emptyLike(value);
		for (const [key, member] of value) {
			const result = finish(member, how, depth + 1);
			if (result !== omit) {
				finished.set(key, result);
			}
		}

		return finished;
	}

	return finishLeaf(value, how, depth);
}
