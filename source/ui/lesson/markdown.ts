import {printable} from '../../base/printable.js';
import {leads, type Narration} from '../../session/lesson/narration.js';

/** Text that Markdown shows as it is, but for `code`. */
export const prose = (text: string): string =>
	printable(text)
		.split(/(`[^`]+`)/)
		.map((part, index) =>
			index % 2 === 1
				? part
				: part.replaceAll(
						/[\\`*[\]<>&|~$#]|(?<!\w)_|_(?!\w)|^[-+=]|(?<=^\d+)[.)]/g,
						String.raw`\$&`,
					),
		)
		.join('');

export function fenced(lines: readonly string[], language: string): string {
	const longest = Math.max(2, ...(lines.join('\n').match(/`+/g) ?? []).map(({length}) => length));
	const fence = '`'.repeat(longest + 1);
	return [fence + language, ...lines.map(line => line.trimEnd()), fence].join('\n');
}

export const heading = (level: number, text: string): string =>
	`${'#'.repeat(level)} ${prose(text)}`;

export const narrationAsMarkdown = ({asked, lead, text}: Narration): string =>
	[asked && prose(asked), lead && `**${leads[lead]}**`, prose(text)].filter(Boolean).join(' ');

export const markdownOf = (blocks: readonly string[]): string => `${blocks.join('\n\n')}\n`;
