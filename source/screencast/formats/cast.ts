import type {Encoder, Film, WriteChunk} from '../film.js';
import {papers, toHex} from '../picture/colours.js';

const csi = '\u001B[';

/** A theme must have these, though no frame uses them. */
const basicColours = '#000000:#cd0000:#00cd00:#cdcd00:#0000ee:#cd00cd:#00cdcd:#e5e5e5';

/** Asciicast v2. It has no timestamp, and nothing of the environment. */
export default function encodeCast(
	{title, columns, rows, theme, milliseconds}: Film,
	write: WriteChunk,
): Encoder {
	const writeLine = (value: unknown) => {
		write(`${JSON.stringify(value)}\n`);
	};

	const {text, background} = papers[theme];
	writeLine({
		version: 2,
		width: columns,
		height: rows,
		duration: milliseconds / 1000,
		title,
		theme: {fg: toHex(text), bg: toHex(background), palette: basicColours},
	});
	let shown: readonly string[] = [];
	return {
		add({lines, start, markers}) {
			const opening = shown.length === 0 ? `${csi}?25l${csi}2J` : '';
			const changes = lines
				.map((line, row) => (line === shown[row] ? '' : `${csi}${row + 1}H${csi}2K${line}`))
				.join('');
			shown = lines;
			if (changes) {
				writeLine([start / 1000, 'o', opening + changes]);
			}

			// A player that stops at a marker then shows the frame that it names.
			for (const marker of markers) {
				writeLine([start / 1000, 'm', marker]);
			}
		},
		end() {
			// A player stops at the last event, so this one makes the final hold.
			writeLine([milliseconds / 1000, 'o', `${csi}${rows};${columns}H${csi}?25h`]);
		},
	};
}
