import {negate} from './python/arithmetic.js';
import {dictOf} from './python/compare.js';
import {fail} from './datum.js';
import {lexExpression} from './syntax/lexer.js';
import type {Expression} from './syntax/nodes.js';
import {TokenReader} from './syntax/token-reader.js';
import {parseTuple} from './syntax/expression-parser.js';
import {TemplateError, type Value} from './values.js';
import {spend, withBudget} from './budget.js';

function valueOf(node: Expression): Value {
	switch (node.kind) {
		case 'constant': {
			return node.value;
		}

		case 'list':
		case 'tuple': {
			return node.items.map(item => valueOf(item));
		}

		case 'dict': {
			return dictOf(node.entries.map(([key, value]) => [valueOf(key), valueOf(value)])) as Value;
		}

		case 'negative':
		case 'positive': {
			const negated = negate(valueOf(node.operand));
			return (node.kind === 'negative' ? negated : negate(negated)) as Value;
		}

		default: {
			return fail('Not a literal');
		}
	}
}

/**
Most values in an inventory are words or addresses. These are told apart without the cost of a
failed parse.
*/
const mayBeLiteral = /^\s*(?:[[({'"]|True|False|None|[+-]?[\d.](?![\d.]*\.\d+\.))/;

const pythonWords = new Map(['True', 'False', 'None'].map(word => [word, word]));
const jsonWords = new Map([...pythonWords, ['true', 'True'], ['false', 'False'], ['null', 'None']]);

/** Jinja's literals are Python's, but for their words and for `1.` or `.5`. */
function readLiteral(source: string, words: ReadonlyMap<string, string>): Value | undefined {
	try {
		const tokens = lexExpression(source.replace(/^([+-]?)(\d+\.|\.\d+)$/, '$10$20')).map(token =>
			token.kind === 'name'
				? {...token, text: words.get(token.text) ?? fail('Not a literal')}
				: token,
		);
		const cursor = new TokenReader([...tokens, {kind: 'symbol', text: '}}'}]);
		const node = parseTuple(cursor);
		return cursor.sees('}}') ? valueOf(node) : undefined;
	} catch (error) {
		if (error instanceof TemplateError) {
			return undefined;
		}

		throw error;
	}
}

/** A Python literal, as Ansible reads the values of an INI inventory. */
export function parseLiteral(text: string): Value | undefined {
	return mayBeLiteral.test(text) ? withBudget(() => readLiteral(text, pythonWords)) : undefined;
}

/** Rendered text as Ansible read it back before 2.19. */
export function readBack(text: string): Value {
	if (!/^(?:[[{]|(?:True|False)$)/.test(text)) {
		return text;
	}

	spend(text.length);
	return readLiteral(text, jsonWords) ?? text;
}
