import {truthOf} from './compile/operators.js';
import {programFor} from './compile/program.js';
import {type Datum, Undefined, derived, fail} from './datum.js';
import type {RenderState} from './render-state.js';
import {runTemplate} from './interpreter.js';
import {typeOf} from './python/types.js';
import {NeverTrue, Unknown} from './values.js';

/**
Ansible takes a conditional that is all delimiters for a template, and any other for an expression.
*/
const isAllTemplate = (source: string) => /^{[{%]/.test(source) && /[}%]}$/.test(source);

/**
A template may name an expression that is written elsewhere, but not build one: text that a template
makes is never trusted.
*/
function isTrusted(expression: string, source: string): boolean {
	const isLone = source.startsWith('{{') && !/{[{%]/.test(source.slice(2));
	const makesText = /[~+]|\|(?!\s*(?:d|default|ternary|first|last|mandatory|string)\b)/.test(
		source,
	);
	return (
		isLone &&
		!makesText &&
		!source.includes(`'${expression}'`) &&
		!source.includes(`"${expression}"`)
	);
}

/** The value of a conditional, before it is held to being a boolean. Undefined if it is empty. */
export function evaluateConditional(
	frame: RenderState,
	dialect: 'conditional' | 'expression',
): Datum | undefined {
	const source = frame.template.source.trim();
	const isOld = dialect === 'conditional' && frame.scope.release.has('oldTemplating');
	if (dialect === 'expression' || !(isOld || isAllTemplate(source))) {
		return source === '' ? undefined : programFor(source, dialect)(frame);
	}

	const result = runTemplate(frame);
	if (typeof result !== 'string') {
		return result;
	}

	if (result.trim() === '') {
		return undefined;
	}

	return isOld || isTrusted(result.trim(), source)
		? programFor(result, 'expression')(frame)
		: fail('Encountered untrusted template or expression: write the conditional without {{ }}');
}

export function toConditionResult(
	value: Datum | undefined,
	allowsBroken: boolean,
): boolean | Unknown {
	if (typeof value === 'boolean') {
		return value;
	}

	if (value instanceof Unknown) {
		return value instanceof NeverTrue ? value : derived(value);
	}

	if (value instanceof Undefined) {
		throw value.toError();
	}

	if (value === undefined) {
		return allowsBroken || fail('Empty conditional expressions are not allowed');
	}

	return allowsBroken
		? truthOf(value)
		: fail(`Conditionals must have a boolean result, not a value of type '${typeOf(value)}'`);
}
