import {negate} from './python/arithmetic.js';
import {dictOf} from './python/compare.js';
import {fail} from './datum.js';
import {lexExpression} from './syntax/lexer.js';
import type {Expression} from './syntax/nodes.js';
import {Cursor} from './syntax/cursor.js';
import {parseTuple} from './syntax/expression-parser.js';
import {TemplateError, type Value} from './values.js';
import {resetBudget} from './budget.js';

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

/** Most values in an inventory are words or addresses. These are told apart without the cost of a failed parse. */
const mayBeLiteral = /^\s*(?:[[({'"]|True|False|None|[+-]?[\d.](?![\d.]*\.\d+\.))/;

/** A Python literal, as Ansible reads the values of an INI inventory. Jinja's literals are Python's, but for three names and `1.` or `.5`. */
export function parseLiteral(text: string): Value | undefined {
	if (!mayBeLiteral.test(text)) {
		return undefined;
	}

	try {
		resetBudget();
		const tokens = lexExpression(text.replace(/^([+-]?)(\d+\.|\.\d+)$/, '$10$20'));
		if (tokens.some(({kind, text}) => kind === 'name' && !['True', 'False', 'None'].includes(text))) {
			return undefined;
		}

		const cursor = new Cursor([...tokens, {kind: 'symbol', text: '}}'}]);
		const node = parseTuple(cursor);
		return cursor.sees('}}') ? valueOf(node) : undefined;
	} catch (error) {
		if (error instanceof TemplateError) {
			return undefined;
		}

		throw error;
	}
}
