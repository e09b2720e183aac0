import {joinEach} from '../budget.js';
import {type Datum, fail} from '../datum.js';
import {textOf} from '../python/text.js';
import {asEntries, isTruthy} from '../python/types.js';
import {type Builtins, aliases, define, unknowable} from '../signature.js';
import {onText} from './text.js';

const entities = new Map([
	['&', '&amp;'],
	['<', '&lt;'],
	['>', '&gt;'],
	['"', '&#34;'],
	["'", '&#39;'],
]);
const namedCharacters = new Map([
	['amp', '&'],
	['lt', '<'],
	['gt', '>'],
	['quot', '"'],
	['apos', "'"],
	['nbsp', '\u00A0'],
]);

const escape = (text: string) => text.replaceAll(/[&<>"']/g, character => entities.get(character)!);
const unescape = (text: string) =>
	text.replaceAll(/&(?:#(\d{1,6})|(\w{2,4}));/g, (whole, code?: string, name?: string) =>
		code ? String.fromCodePoint(Number(code)) : (namedCharacters.get(name!) ?? whole),
	);

function xmlAttributes(dict: Datum, addsSpace: Datum = true): string {
	const entries = [...asEntries(dict)].filter(([, value]) => value !== null);
	const text = joinEach(
		entries,
		([name, value]) =>
			/[\s/>=]/.test(textOf(name))
				? fail('Invalid character in an attribute name')
				: `${escape(textOf(name))}="${escape(textOf(value))}"`,
		' ',
	);
	return text !== '' && isTruthy(addsSpace) ? ` ${text}` : text;
}

export const htmlFilters: Builtins = {
	...aliases('e escape forceescape', onText('', escape)),
	striptags: onText('', text =>
		unescape(
			text
				.replaceAll(/<[^<>]*>/g, '')
				.trim()
				.replaceAll(/\s+/g, ' '),
		),
	),
	xmlattr: define('autospace?', xmlAttributes),
	...unknowable('urlize'),
};
