import {parseInteger} from '../python/numbers.js';
import {Float} from '../values.js';
import type {TokenReader} from './token-reader.js';
import {syntaxError} from './lexer.js';
import type {Argument, ArithmeticOperator, ComparisonOperator, Expression} from './nodes.js';

const constants = new Map([
	['true', true],
	['True', true],
	['false', false],
	['False', false],
	['none', null],
	['None', null],
]);
const none: Expression = {kind: 'constant', value: null};

/**
Loosest first. Unlike Python's, Jinja's `**` groups to the left and binds less tightly than a sign.
*/
const levels: ReadonlyArray<ReadonlyArray<ArithmeticOperator | '~'>> = [
	['+', '-'],
	['~'],
	['*', '/', '//', '%'],
	['**'],
];

export function parseExpression(cursor: TokenReader): Expression {
	return cursor.nested(() => {
		let result = parseOr(cursor);
		while (cursor.accept('if')) {
			const test = parseOr(cursor);
			const alternative = cursor.accept('else') && parseExpression(cursor);
			result = {
				kind: 'conditional',
				test,
				consequent: result,
				alternative,
			};
		}

		return result;
	});
}

/** One expression, or several with commas and no brackets. */
export function parseTuple(cursor: TokenReader, parseItem = parseExpression): Expression {
	const first = parseItem(cursor);
	if (!cursor.sees(',')) {
		return first;
	}

	const items = [first];
	while (cursor.accept(',') && !['}}', '%}', ')'].some(closer => cursor.sees(closer))) {
		items.push(parseItem(cursor));
	}

	return {kind: 'tuple', items};
}

function parseLogic(
	cursor: TokenReader,
	kind: 'and' | 'or',
	parseOperand: (cursor: TokenReader) => Expression,
): Expression {
	let left = parseOperand(cursor);
	while (cursor.accept(kind)) {
		left = {kind, left, right: parseOperand(cursor)};
	}

	return left;
}

export const parseOr = (cursor: TokenReader): Expression => parseLogic(cursor, 'or', parseAnd);
const parseAnd = (cursor: TokenReader): Expression => parseLogic(cursor, 'and', parseNot);
const parseNot = (cursor: TokenReader): Expression =>
	cursor.accept('not')
		? {kind: 'not', operand: cursor.nested(() => parseNot(cursor))}
		: parseComparison(cursor);

function acceptComparison(cursor: TokenReader): ComparisonOperator | undefined {
	if (cursor.sees('in', 1) && cursor.accept('not')) {
		cursor.next();
		return 'not in';
	}

	return cursor.accept('==', '!=', '<', '<=', '>', '>=', 'in');
}

/** `a < b < c` is read as `a < b and b < c`. */
function parseComparison(cursor: TokenReader): Expression {
	let left = parseArithmetic(cursor);
	let chain: Expression | undefined;
	for (let operator = acceptComparison(cursor); operator; operator = acceptComparison(cursor)) {
		const right = parseArithmetic(cursor);
		const link: Expression = {
			kind: 'comparison',
			operator,
			left,
			right,
		};
		chain = chain ? {kind: 'and', left: chain, right: link} : link;
		left = right;
	}

	return chain ?? left;
}

function parseArithmetic(cursor: TokenReader, level = 0): Expression {
	const operators = levels[level];
	if (!operators) {
		return parsePluginCalls(cursor, parseSigned(cursor));
	}

	let left = parseArithmetic(cursor, level + 1);
	for (
		let operator = cursor.accept(...operators);
		operator;
		operator = cursor.accept(...operators)
	) {
		const right = parseArithmetic(cursor, level + 1);
		left =
			operator === '~'
				? {kind: 'concat', items: [left, right]}
				: {
						kind: 'arithmetic',
						operator,
						left,
						right,
					};
	}

	return left;
}

function parseSigned(cursor: TokenReader): Expression {
	const sign = cursor.accept('-', '+');
	return sign
		? {
				kind: sign === '-' ? 'negative' : 'positive',
				operand: cursor.nested(() => parseSigned(cursor)),
			}
		: parseAccesses(cursor, parsePrimary(cursor));
}

function parseBrackets(cursor: TokenReader): Expression {
	if (cursor.accept('[')) {
		return {kind: 'list', items: cursor.separated(']', () => parseExpression(cursor))};
	}

	if (cursor.accept('{')) {
		const entries = cursor.separated('}', () => {
			const key = parseExpression(cursor);
			cursor.expect(':');
			return [key, parseExpression(cursor)] as const;
		});
		return {kind: 'dict', entries};
	}

	if (!cursor.accept('(')) {
		cursor.unexpected('an expression');
	}

	const inside: Expression = cursor.sees(')') ? {kind: 'tuple', items: []} : parseTuple(cursor);
	cursor.expect(')');
	return inside;
}

export function parsePrimary(cursor: TokenReader): Expression {
	switch (cursor.peek().kind) {
		case 'name': {
			const name = cursor.name();
			const value = constants.get(name);
			return value === undefined ? {kind: 'name', name} : {kind: 'constant', value};
		}

		case 'string': {
			let value = '';
			while (cursor.peek().kind === 'string') {
				value += cursor.next().text;
			}

			return {kind: 'constant', value};
		}

		case 'integer': {
			return {
				kind: 'constant',
				value: parseInteger(cursor.next().text, 0) ?? syntaxError('the number is too long'),
			};
		}

		case 'float': {
			return {kind: 'constant', value: new Float(Number(cursor.next().text.replaceAll('_', '')))};
		}

		default: {
			return parseBrackets(cursor);
		}
	}
}

function parseSubscript(cursor: TokenReader, subject: Expression): Expression {
	const bounds = [cursor.sees(':') ? none : parseTuple(cursor)];
	while (bounds.length < 3 && cursor.accept(':')) {
		bounds.push(cursor.sees(':') || cursor.sees(']') ? none : parseExpression(cursor));
	}

	cursor.expect(']');
	return bounds.length === 1
		? {kind: 'item', subject, key: bounds[0]!}
		: {kind: 'slice', subject, bounds};
}

function parseAccesses(cursor: TokenReader, primary: Expression): Expression {
	let subject = primary;
	for (let symbol = cursor.accept('.', '[', '('); symbol; symbol = cursor.accept('.', '[', '(')) {
		if (symbol === '(') {
			subject = {kind: 'call', subject, args: parseArguments(cursor)};
		} else if (symbol === '[') {
			subject = parseSubscript(cursor, subject);
		} else {
			subject =
				cursor.peek().kind === 'integer'
					? {kind: 'item', subject, key: parsePrimary(cursor)}
					: {kind: 'attribute', subject, name: cursor.name()};
		}
	}

	return subject;
}

function parseArguments(cursor: TokenReader): Argument[] {
	let hasKeyword = false;
	return cursor.separated(')', () => {
		let name: string | undefined = cursor.accept('*', '**');
		if (!name && cursor.sees('=', 1)) {
			name = cursor.name();
			cursor.next();
			hasKeyword = true;
		}

		return hasKeyword && !name
			? syntaxError('a positional argument follows a keyword argument')
			: {name, value: parseExpression(cursor)};
	});
}

function parseDottedName(cursor: TokenReader): string {
	let name = cursor.name();
	while (cursor.accept('.')) {
		name += `.${cursor.name()}`;
	}

	return name;
}

export function parseFilter(cursor: TokenReader, subject: Expression): Expression {
	return {
		kind: 'filter',
		subject,
		name: parseDottedName(cursor),
		args: cursor.accept('(') ? parseArguments(cursor) : [],
	};
}

/** A test takes one argument without brackets, as in `is divisibleby 3`. */
function parseTestArguments(cursor: TokenReader): Argument[] {
	if (cursor.accept('(')) {
		return parseArguments(cursor);
	}

	const {kind, text} = cursor.peek();
	const startsValue =
		kind === 'symbol'
			? text === '[' || text === '{'
			: kind !== 'end' && !['else', 'or', 'and'].some(word => cursor.sees(word));
	return startsValue ? [{value: parseAccesses(cursor, parsePrimary(cursor))}] : [];
}

function parseTest(cursor: TokenReader, subject: Expression): Expression {
	const isNegated = cursor.accept('not');
	const test: Expression = {
		kind: 'test',
		subject,
		name: parseDottedName(cursor),
		args: parseTestArguments(cursor),
	};
	return isNegated ? {kind: 'not', operand: test} : test;
}

export function parsePluginCalls(cursor: TokenReader, operand: Expression): Expression {
	let subject = operand;
	for (let symbol = cursor.accept('|', 'is', '('); symbol; symbol = cursor.accept('|', 'is', '(')) {
		if (symbol === '(') {
			subject = {kind: 'call', subject, args: parseArguments(cursor)};
		} else {
			subject = symbol === '|' ? parseFilter(cursor, subject) : parseTest(cursor, subject);
		}
	}

	return subject;
}
