import stringWidth from 'string-width';
import {clip, fit, space, takeCells, widthOf, type Line, type Span} from './line.js';

/** Cuts a line into words, each with the spaces after it. A word may change style in the middle. */
function wordsOf(line: Line): Line[] {
	const words: Span[][] = [[]];
	for (const part of line) {
		for (const text of part.isOneWord ? [part.text] : (part.text.match(/[^ ]+ *| +/g) ?? [])) {
			words.at(-1)!.push({...part, text});
			if (text.endsWith(' ')) {
				words.push([]);
			}
		}
	}

	return words;
}

const withoutTrailingSpace = (word: Line): Line =>
	word.map((part, index) =>
		index === word.length - 1 ? {...part, text: part.text.trimEnd()} : part,
	);

/**
Wraps a line between words, and inside a word only if that is wider than the room. Every line but
the first is indented by `indent` cells.
*/
export function wrap(line: Line, room: number, indent = 0): Line[] {
	// Any character then fits beside the margin.
	const width = Math.max(room, 4);
	const lines: Span[][] = [[]];
	const margin = Math.min(indent, Math.floor(width / 2));
	let used = 0;
	const startLine = () => {
		lines.push([space(margin)]);
		used = margin;
	};

	for (const word of wordsOf(line)) {
		if (used > margin && used + widthOf(withoutTrailingSpace(word)) > width) {
			startLine();
		}

		for (const part of word) {
			let {text} = part;
			while (used + stringWidth(text.trimEnd()) > width) {
				const head = takeCells(text, width - used);
				lines.at(-1)!.push({...part, text: head});
				text = text.slice(head.length);
				startLine();
			}

			lines.at(-1)!.push({...part, text});
			used += stringWidth(text);
		}
	}

	return lines.map(row => withoutTrailingSpace(row));
}

/** At most `height` lines, with an ellipsis where more were left out. */
export function limitLines(lines: readonly Line[], width: number, height: number): readonly Line[] {
	if (lines.length <= height) {
		return lines;
	}

	return lines
		.slice(0, height)
		.map((line, index) =>
			index === height - 1 ? clip([...line, {text: ' …', tone: 'muted'}], width) : line,
		);
}

/** Paragraphs in the middle of a room. */
export function centred(
	paragraphs: readonly Line[],
	{width, height}: {readonly width: number; readonly height: number},
): Line[] {
	const lines = paragraphs
		.flatMap(line => wrap(line, width))
		.map(line => fit(line, width, 'centre'));
	return [...Array.from({length: Math.max(0, (height - lines.length) / 2)}, () => []), ...lines];
}

/** Blocks of lines, with a blank one between those that have any. */
export const spaced = (blocks: ReadonlyArray<readonly Line[]>): Line[] =>
	blocks.flatMap(block => (block.length > 0 ? [[], ...block] : [])).slice(1);
