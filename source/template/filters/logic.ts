import {type Datum, Undefined, UnknownMember, derived, fail, isGap, nothing} from '../datum.js';
import {textOf} from '../python/text.js';
import {isNumeric, isTruthy, numberOf, typeOf} from '../python/types.js';
import {type Builtins, define} from '../signature.js';
import {Unknown} from '../values.js';

/**
A vaulted value or a lookup's answer is there, whatever it is. A fact or a field of a result may not
be.
*/
export function isDefined(value: Datum): boolean | Unknown {
	if (value instanceof Unknown) {
		const mayBeAbsent =
			value instanceof UnknownMember ||
			(value === derived(value) && (value.cause === 'fact' || value.cause === 'result'));
		return mayBeAbsent ? value : true;
	}

	if (value instanceof Undefined && value.name === undefined) {
		throw value.toError();
	}

	return !(value instanceof Undefined) && value !== nothing;
}

const fallBack = define(
	'default_value? boolean?',
	(value: Datum, fallback: Datum = '', onFalse: Datum = false) => {
		if (value instanceof Unknown) {
			return value;
		}

		return (value === nothing || isDefined(value)) && (!isTruthy(onFalse) || isTruthy(value))
			? value
			: fallback;
	},
	'nothing',
);

function ternary(value: Datum, whenTrue: Datum, whenFalse: Datum, whenNone: Datum = null): Datum {
	if (isGap(value)) {
		return value instanceof Unknown ? derived(value) : value;
	}

	if (value === null && whenNone !== null) {
		return whenNone;
	}

	return isTruthy(value) ? whenTrue : whenFalse;
}

function mandatory(value: Datum, message: Datum = null): Datum {
	if (value instanceof Undefined && !isDefined(value)) {
		fail(message === null ? `Mandatory variable '${value.name}' not defined` : textOf(message));
	}

	return value;
}

const trueWords = new Set(['yes', 'on', '1', 'true']);

export const logicFilters: Builtins = {
	default: fallBack,
	d: fallBack,
	ternary: define('true_val false_val none_val?', ternary, 'nothing'),
	mandatory: define('msg?', mandatory, 'nothing'),
	bool: define(
		'',
		(value: Datum) =>
			typeof value === 'string'
				? trueWords.has(value.toLowerCase())
				: isNumeric(value) && numberOf(value) === 1,
		'arguments',
	),
	type_debug: define(
		'',
		(value: Datum) => (value instanceof Unknown ? derived(value) : typeOf(value)),
		'nothing',
	),
};
