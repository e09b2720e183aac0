import {cached} from '../../base/cached.js';
import {allowDepth, spend} from '../budget.js';
import {Callable, type Datum, type Items, type Keywords, fail, isGap, tuple} from '../datum.js';
import {type Evaluator, type RenderState, passedOn, undefinedValue} from '../render-state.js';
import {textOf} from '../python/text.js';
import {asEntries, asString, iterate, typeOf} from '../python/types.js';
import {stringMethods} from '../python/string-methods.js';
import {type Call, builtinNamed, callerOf} from '../signature.js';
import {Computed, UnknownMember, unknownMember} from '../symbolic/members.js';
import {opaque, orIfUndefined} from '../symbolic/operations.js';
import {Unknown} from '../values.js';
import {inBlock} from './names.js';

export type CompiledArgument = {readonly name: string | undefined; readonly value: Evaluator};

const noArguments: Items = [];

function evaluateArguments(
	args: readonly CompiledArgument[],
	frame: RenderState,
): [Items, Keywords | undefined] {
	let positional: Datum[] = [];
	const named = new Map<string, Datum>();
	for (const {name, value} of args) {
		switch (name) {
			case undefined: {
				positional.push(value(frame));

				break;
			}

			case '*': {
				positional = [...positional, ...iterate(value(frame))];

				break;
			}

			case '**': {
				for (const [key, member] of asEntries(value(frame))) {
					named.set(textOf(key), member);
				}

				break;
			}

			default: {
				named.set(name, value(frame));
			}
		}
	}

	return [positional, named.size > 0 ? named : undefined];
}

export function compileCall(
	call: Call,
	subject: Evaluator,
	args: readonly CompiledArgument[],
): Evaluator {
	if (args.length === 0) {
		return frame => call(subject(frame), noArguments);
	}

	if (args.every(({name}) => name === undefined)) {
		return frame =>
			call(
				subject(frame),
				args.map(({value}) => value(frame)),
			);
	}

	return frame => call(subject(frame), ...evaluateArguments(args, frame));
}

const textMethods = new Map<string, Call>();

/** A method of strings that fails on any other value, as it would in Python. */
function textMethodNamed(name: string): Call | undefined {
	const method = builtinNamed(stringMethods, name);
	const run = (text: Datum, ...values: never[]) => method!.run(asString(text) as never, ...values);
	return method && cached(textMethods, name, () => callerOf(name, {...method, run}));
}

/** A method of an unknown value is taken to be that of a string, but for the `get` of a dict. */
function callUnknown(callee: Unknown, positional: Items, named?: Keywords): Unknown {
	if (!(callee instanceof UnknownMember)) {
		return opaque(callee, 'call', [callee, ...positional]);
	}

	const {owner} = callee;
	const name = String(callee.key);
	if (name === 'get') {
		const [key = null, fallback = null] = positional;
		return orIfUndefined(unknownMember(owner, key), fallback);
	}

	const result = textMethodNamed(name)?.(owner, positional, named);
	return new Computed(
		result instanceof Unknown ? result : opaque(owner, name, [owner, ...positional]),
	);
}

export const callValue: Call = (callee, positional, named) => {
	if (isGap(callee)) {
		return callee instanceof Unknown ? callUnknown(callee, positional, named) : passedOn(callee);
	}

	return callee instanceof Callable
		? callee.call(positional, named)
		: fail(`'${typeOf(callee)}' object is not callable`);
};

export type Macro = {
	readonly name: string;
	readonly parameters: ReadonlyArray<{
		readonly name: string;
		readonly fallback: Evaluator | undefined;
	}>;
	/** Which of `varargs`, `kwargs` and `caller` the body reads. */
	readonly extras: ReadonlySet<string>;
	readonly body: Evaluator;
};

function bindParameters(
	frame: RenderState,
	macro: Macro,
	positional: Items,
	named: Keywords | undefined,
): void {
	const {names} = frame.locals!;
	const others = new Map(named);
	for (const [index, {name, fallback = () => undefinedValue(name)}] of [
		...macro.parameters,
		{name: 'caller', fallback: undefined},
	].entries()) {
		const given =
			index < Math.min(positional.length, macro.parameters.length)
				? positional[index]
				: others.get(name);
		names.set(name, given === undefined ? fallback(frame) : given);
		others.delete(name);
	}

	const rest = positional.slice(macro.parameters.length);
	const hasStrayPositional = rest.length > 0 && !macro.extras.has('varargs');
	const hasStrayNamed = others.size > 0 && !macro.extras.has('kwargs');
	if (hasStrayPositional || hasStrayNamed) {
		fail(`The macro '${macro.name}' was given an argument that it does not take`);
	}

	names.set('varargs', tuple(rest)).set('kwargs', others);
}

export function defineMacro(frame: RenderState, macro: Macro): Callable {
	const {locals} = frame;
	let depth = 0;
	return new Callable('Macro', (positional, named) =>
		inBlock(
			frame,
			() => {
				spend(20);
				allowDepth(++depth);
				bindParameters(frame, macro, positional, named);
				const result = macro.body(frame);
				depth--;
				return result;
			},
			locals,
		),
	);
}
