import {type Datum, Instance, isItems, kindOf, nothing, omit} from './datum.js';
import type {RenderState} from './render-state.js';
import {Pending} from './lazy.js';
import {readBack} from './literal.js';
import {textOf} from './python/text.js';
import {Float, LazyDict, Template} from './values.js';

const loneVariable = /^{{\s*(\w+)\s*}}\n?$/;

/** What these filters give is never read back. */
const endsInTextFilter =
	/\|\s*(?:[\w.]+\.)?(?:string|to_(?:nice_)?(?:json|yaml))\s*(?:\([^()]*\)\s*)?\)*\s*-?}}\s*$/;

const isNumber = (value: Datum) =>
	typeof value === 'number' || typeof value === 'bigint' || value instanceof Float;

/** Whether it is an object that prints as text, such as a date. */
const isPrinted = (value: Datum) =>
	value instanceof Instance &&
	value !== omit &&
	!(value instanceof Pending) &&
	!(value instanceof LazyDict);

/**
 * A template's result in a release where every template gives text, which is then read back if it
 * looks like a list, a dict or a boolean. So a number stays text, and none is empty. Only a
 * template that is nothing but a variable passes that variable's number or none on as it is.
 */
export function asTextResult(result: Datum, {template, scope}: RenderState): Datum {
	if (isItems(result)) {
		return kindOf(result) === 'range' ? [...result] : result;
	}

	const name = loneVariable.exec(template.source)?.[1];
	const written = name === undefined ? undefined : scope.get(name);
	if (typeof result === 'string') {
		// The result of another template has been read back already, unless it was not to be.
		const staysText = written instanceof Template || endsInTextFilter.test(template.source);
		return staysText ? result : readBack(result);
	}

	if (written !== undefined && !(written instanceof Template)) {
		return result;
	}

	if (result === null || result === nothing) {
		return '';
	}

	return isNumber(result) || isPrinted(result) ? textOf(result) : result;
}
