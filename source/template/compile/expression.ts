import {hasMarkers} from '../convert.js';
import {
	type Datum, gapFrom, nothing, tuple, unknownFrom,
} from '../datum.js';
import {pluginCaller, pluginNamed} from '../filters/registry.js';
import type {Evaluator} from '../frame.js';
import {bind, resolve} from '../lazy.js';
import {arithmetic, negate} from '../python/arithmetic.js';
import {comparisons, dictOf, negation} from '../python/compare.js';
import {memberOf, missingMember, sliceOf} from '../python/member.js';
import {methodFinder} from '../python/methods.js';
import {type Expression, type Node, nodesIn} from '../syntax/nodes.js';
import {Template, Unknown} from '../values.js';
import {callValue, compileCall, defineMacro} from './calls.js';
import {type Context, underIf} from './context.js';
import {compileName} from './names.js';
import {binary, logic, truthOf} from './operators.js';
import {concatenate} from './output.js';

type Compiler<Kind extends Expression['kind']> = (node: Node<Kind>, context: Context) => Evaluator;

const mayBePending = new Set<Expression['kind']>(['name', 'attribute', 'item', 'call', 'filter', 'conditional', 'capture']);

/** The value may be a pending container, of which only a member is wanted. */
export const compileLazily = (node: Expression, context: Context): Evaluator => (compilers[node.kind] as Compiler<Expression['kind']>)(node, context);

export function compileExpression(node: Expression, context: Context): Evaluator {
	const lazy = compileLazily(node, context);
	return mayBePending.has(node.kind) ? frame => resolve(lazy(frame)) : lazy;
}

function compileAll(nodes: readonly Expression[], context: Context, build: (values: Datum[]) => Datum): Evaluator {
	const evaluators = nodes.map(node => compileExpression(node, context));
	return frame => {
		const values = evaluators.map(evaluator => evaluator(frame));
		try {
			return build(values);
		} catch (error) {
			return unknownFrom(error);
		}
	};
}

const compileApp: Compiler<'filter' | 'test'> = (node, context) => {
	const builtin = pluginNamed(node.kind, node.name);
	if (!builtin) {
		context.foreign?.push(node);
	}

	const compile = builtin?.needs === 'nothing' ? compileLazily : compileExpression;
	const args = node.args.map(({name, value}) => ({name, value: (name?.startsWith('*') ? compileExpression : compile)(value, context)}));
	return compileCall(pluginCaller(node.kind, node.name), compile(node.subject, context), args);
};

/** With brackets a member comes before a method of the same name. With a dot it is the other way round. */
function methodOrMissing(subject: Datum, key: Datum): Datum {
	return (typeof key === 'string' ? methodFinder(key)?.(subject) : undefined) ?? missingMember(subject, key);
}

function slice([subject = null, ...bounds]: Datum[]): Datum {
	try {
		return sliceOf(subject, bounds);
	} catch (error) {
		return gapFrom(error);
	}
}

const lookupNames = new Set(['lookup', 'query', 'q']);

const compilers: {readonly [Kind in Expression['kind']]: Compiler<Kind>} = {
	constant({value}, {rendersConstants}) {
		if (rendersConstants && typeof value === 'string' && hasMarkers(value)) {
			const template = new Template(value);
			return ({scope}) => resolve(bind(template, scope));
		}

		return () => value;
	},
	name: ({name}, context) => compileName(name, context),
	list: ({items}, context) => compileAll(items, context, values => values),
	tuple: ({items}, context) => compileAll(items, context, tuple),
	concat: ({items}, context) => compileAll(items, context, concatenate),
	dict: ({entries}, context) => compileAll(entries.flat(), context, values => dictOf(entries.map((_, index) => [values[2 * index]!, values[(2 * index) + 1]!]))),
	slice: ({subject, bounds}, context) => compileAll([subject, ...bounds], context, slice),
	attribute({subject, name}, context) {
		const owner = compileLazily(subject, context);
		const findMethod = methodFinder(name);
		return frame => {
			const value = owner(frame);
			return findMethod?.(value) ?? memberOf(value, name);
		};
	},
	item({subject, key}, context) {
		const owner = compileLazily(subject, context);
		const index = compileExpression(key, context);
		return frame => memberOf(owner(frame), index(frame), methodOrMissing);
	},
	call({subject, args}, context) {
		const inner = subject.kind === 'name' && lookupNames.has(subject.name) ? {...context, rendersConstants: true} : context;
		return compileCall(callValue, compileLazily(subject, context), args.map(({name, value}) => ({name, value: compileExpression(value, inner)})));
	},
	filter: compileApp,
	test: compileApp,
	not({operand}, context) {
		const value = compileLazily(operand, context);
		return frame => negation(truthOf(value(frame)));
	},
	negative: ({operand}, context) => compileAll([operand], context, ([value = null]) => negate(value)),
	positive: ({operand}, context) => compileAll([operand], context, ([value = null]) => negate(negate(value))),
	and: ({left, right}, context) => logic(false, compileExpression(left, context), compileExpression(right, context)),
	or: ({left, right}, context) => logic(true, compileExpression(left, context), compileExpression(right, context)),
	arithmetic: ({operator, left, right}, context) => binary(arithmetic[operator], compileExpression(left, context), compileExpression(right, context)),
	comparison: ({operator, left, right}, context) => binary(comparisons[operator], compileExpression(left, context), compileExpression(right, context)),
	conditional(node, context) {
		const test = compileLazily(node.test, underIf(context));
		const consequent = compileLazily(node.consequent, underIf(context));
		const alternative = node.alternative ? compileLazily(node.alternative, underIf(context)) : () => nothing;
		return frame => {
			const truth = truthOf(test(frame));
			return truth instanceof Unknown ? truth : (truth ? consequent : alternative)(frame);
		};
	},
	capture: ({body}, context) => context.capture(body, context),
	macro({name, parameters, body}, context) {
		const macro = {
			name,
			parameters: parameters.map(({name, fallback}) => ({name, fallback: fallback && compileExpression(fallback, context)})),
			extras: new Set(nodesIn(body).map(node => node.kind === 'name' ? node.name : '')),
			body: context.capture(body, context),
		};
		return frame => defineMacro(frame, macro);
	},
};
