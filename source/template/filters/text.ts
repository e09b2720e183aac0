import {joinText, repeatText} from '../budget.js';
import {type Datum, type Items, type Keywords, fail, tuple} from '../datum.js';
import {percentFormat} from '../python/percent-format.js';
import {stringMethods} from '../python/string-methods.js';
import {capitalize, center, replace, splitLines, strip} from '../python/strings.js';
import {textOf} from '../python/text.js';
import {asInteger, asString, isTruthy} from '../python/types.js';
import {type Builtins, callerOf, define} from '../signature.js';

/** A filter that takes its subject as text, whatever it is. */
export const onText = (signature: string, run: (text: string, ...values: Datum[]) => Datum) =>
	define(signature, (value: Datum, ...values: Datum[]) => run(textOf(value), ...values));

function indent(
	value: Datum,
	width: Datum = 4,
	indentsFirst: Datum = false,
	indentsBlank: Datum = false,
): string {
	const margin = typeof width === 'string' ? width : repeatText(' ', asInteger(width));
	const isIndented = (line: string, index: number) =>
		index === 0 ? isTruthy(indentsFirst) : line !== '' || isTruthy(indentsBlank);
	return joinText(
		splitLines(`${asString(value)}\n`).map((line, index) =>
			isIndented(line, index) ? margin + line : line,
		),
		'\n',
	);
}

function truncate(
	value: Datum,
	length: Datum = 255,
	...[killsWords = false, end = '...', leeway = null]: Datum[]
): string {
	const letters = [...asString(value)];
	const room = asInteger(length) - asString(end).length;
	if (letters.length <= asInteger(length) + asInteger(leeway ?? 5) && room >= 0) {
		return asString(value);
	}

	const kept =
		room < 0 ? fail('The length is less than that of the ending') : letters.slice(0, room).join('');
	return (
		(isTruthy(killsWords) || !kept.includes(' ') ? kept : kept.slice(0, kept.lastIndexOf(' '))) +
		asString(end)
	);
}

function wrapLine(
	line: string,
	width: number,
	breaksWords: boolean,
	breaksAtHyphens: boolean,
): string[] {
	const lines = [''];
	for (let chunk of line
		.split(breaksAtHyphens ? /(\s+)|(?<=\p{L}{2}-)(?=\p{L}{2})/u : /(\s+)/)
		.filter(Boolean)) {
		while (lines.at(-1)!.length + chunk.length > width && chunk.trim() !== '') {
			const room = width - lines.at(-1)!.length;
			if (breaksWords && chunk.length > width && room > 0) {
				lines[lines.length - 1] += chunk.slice(0, room);
				chunk = chunk.slice(room);
			} else if (lines.at(-1) === '') {
				break;
			}

			lines.push('');
		}

		lines[lines.length - 1] += chunk;
	}

	return lines.map(wrapped => wrapped.trimEnd());
}

function wordWrap(
	value: Datum,
	width: Datum = 79,
	...[breaksWords = true, newline = null, breaksAtHyphens = true]: Datum[]
): string {
	const columns = asInteger(width) > 0 ? asInteger(width) : fail('The width must be more than 0');
	return joinText(
		splitLines(asString(value)).flatMap(line =>
			wrapLine(line, columns, isTruthy(breaksWords), isTruthy(breaksAtHyphens)),
		),
		asString(newline ?? '\n'),
	);
}

const commentStyles = new Map<Datum, readonly [string, string, string]>([
	['plain', ['', '# ', '']],
	['erlang', ['', '% ', '']],
	['c', ['', '// ', '']],
	['cblock', ['/*', ' * ', ' */']],
	['xml', ['<!--', ' - ', '-->']],
]);

function comment(value: Datum, style: Datum = 'plain', options: Keywords = new Map()): string {
	const [opening, mark, closing] =
		commentStyles.get(style) ?? fail(`No comment style '${textOf(style)}'`);
	const option = (name: string, otherwise: string) => textOf(options.get(name) ?? otherwise);
	const [newline, decoration] = [option('newline', '\n'), option('decoration', mark)];
	const border = (name: string) =>
		repeatText(
			option(name, decoration.trimEnd()).replace(newline, '') + newline,
			asInteger(options.get(`${name}_count`) ?? 1),
		);
	const lines = asString(value)
		.split(newline)
		.map((line, index, all) =>
			line === '' && index < all.length - 1 ? decoration.trimEnd() : decoration + line,
		);
	const [beginning, end] = [option('beginning', opening), option('end', closing)];
	const prefix = option('prefix', decoration.trimEnd()) === '' ? '' : border('prefix');
	const head = (beginning && beginning + newline) + prefix;
	const text = head + joinText(lines, newline) + newline + border('postfix');
	return end === '' ? text.slice(0, text.length - newline.length) : text + end;
}

function format(value: Datum, positional: Items, named: Keywords): string {
	if (positional.length > 0 && named.size > 0) {
		fail('format takes positional or keyword arguments, not both');
	}

	return percentFormat(textOf(value), named.size > 0 ? named : tuple([...positional]));
}

const shellQuote = (text: string): string =>
	/^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\"'\"'")}'`;
const split = callerOf('split', stringMethods.split!);

export const textFilters: Builtins = {
	string: onText('', text => text),
	safe: onText('', text => text),
	lower: onText('', text => text.toLowerCase()),
	upper: onText('', text => text.toUpperCase()),
	capitalize: onText('', text => capitalize(text)),
	title: onText('', text => text.replaceAll(/[^-\s({[<]+/g, word => capitalize(word))),
	trim: onText('chars?', (text, unwanted = null) =>
		strip(text, unwanted === null ? null : asString(unwanted), 'both'),
	),
	center: onText('width?', (text, width = 80) => center(text, asInteger(width))),
	replace: onText('old new count?', (text, old, replacement, count = null) =>
		replace(text, textOf(old), textOf(replacement), asInteger(count ?? -1)),
	),
	wordcount: onText('', text => text.match(/[\p{L}\p{N}_]+/gu)?.length ?? 0),
	quote: define('', (value: Datum) => shellQuote(textOf(value ?? ''))),
	split: define('* **', (value: Datum, positional: Items, named: Keywords) =>
		split(asString(value), positional, named),
	),
	format: define('* **', format),
	indent: define('width? first? blank?', indent),
	truncate: define('length? killwords? end? leeway?', truncate),
	wordwrap: define('width? break_long_words? wrapstring? break_on_hyphens?', wordWrap),
	comment: define('style? **', comment),
};
