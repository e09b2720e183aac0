import {Buffer} from 'node:buffer';
import {createHash} from 'node:crypto';
import {readFileSync} from 'node:fs';
import {pageFolder} from '../../../bundled.js';
import type {PageContents} from '../../../page/contents.js';
import {boldFont, regularFont, type Typeface} from '../../../screencast/picture/font.js';
import {escapeXml} from '../../../screencast/picture/svg-markup.js';
import {readPackageFile} from '../../../screencast/picture/package-file.js';
import {subsetOf} from '../../../screencast/picture/font-subset.js';

/** Latin, punctuation, arrows, mathematical signs, boxes, blocks, shapes and ticks. */
const characterRanges = [
	[0x20, 0x1_7f],
	[0x20_10, 0x20_3a],
	[0x21_90, 0x22_6f],
	[0x25_00, 0x25_ff],
	[0x27_13, 0x27_18],
] as const;

const readPart = (name: string) => readFileSync(`${pageFolder}/${name}`, 'utf8');

function fontFace({bytes}: Typeface, weight: string, used: string): string {
	const usual = characterRanges.flatMap(([first, last]) =>
		Array.from({length: last - first + 1}, (_, index) => String.fromCodePoint(first + index)),
	);
	const data = Buffer.from(subsetOf(bytes, new Set([...usual, ...used]))).toString('base64');
	return `@font-face{font-family:rollscope;font-weight:${weight};src:url(data:font/ttf;base64,${data})}`;
}

/** JSON that no text inside it can turn into markup. */
const asData = (value: unknown) => JSON.stringify(value).replaceAll('<', String.raw`\u003C`);

const hashOf = (code: string) => `'sha256-${createHash('sha256').update(code).digest('base64')}'`;

/** The whole page. The same contents always give the same text. */
export function pageHtml(contents: PageContents, isPresenting: boolean): string {
	const script = readPart('window.js');
	const workerCode = readPart('worker.js');
	const used = workerCode + Object.values(contents.files).join('');
	const style =
		fontFace(regularFont, 'normal', used) + fontFace(boldFont, 'bold', used) + readPart('page.css');
	const policy = [
		"default-src 'none'",
		`script-src ${hashOf(script)}`,
		`style-src ${hashOf(style)}`,
		'worker-src blob:',
		'font-src data:',
		'img-src data:',
		"base-uri 'none'",
		"form-action 'none'",
	].join('; ');
	const fontLicence = new TextDecoder().decode(readPackageFile('dejavu-fonts-ttf/LICENSE'));
	const licences = [readPart('licenses.txt'), fontLicence.replaceAll('\r', '')].join('\n\n');
	const parts: Readonly<Record<string, string>> = {
		policy,
		title: escapeXml(contents.title),
		style,
		contents: asData({contents, isPresenting, workerCode}),
		licences: escapeXml(licences),
		script,
	};
	return readPart('page.html').replaceAll(/{{(\w+)}}/g, (_, name: string) => parts[name]!);
}
