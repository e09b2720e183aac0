import encodeSvg from '../../screencast/formats/svg.js';
import {handoutColumns, type Illustrator} from '../../ui/lesson/handout.js';
import {prose} from '../../ui/lesson/markdown.js';
import type {Theme} from '../../ui/theme.js';
import {printable} from '../../base/printable.js';

/**
 * Draws frames as SVG files in a folder, and adds each to `files`. They are numbered, since the name
 * of a lesson may give its answer away.
 */
export function asPicturesIn(
	folder: string,
	theme: Theme,
	files: Map<string, string>,
): Illustrator {
	let number = 0;
	return (lines, about) => {
		const name = `${folder}/${String(++number).padStart(3, '0')}.svg`;
		const chunks: string[] = [];
		const film = {
			title: printable(about),
			columns: handoutColumns,
			rows: lines.length,
			theme: theme.name,
		};
		const encoder = encodeSvg(
			{...film, scale: 1, milliseconds: 1, loops: false, isStill: true},
			chunk => {
				chunks.push(chunk as string);
			},
		);
		encoder.add({lines, start: 0, end: 1, markers: []});
		encoder.end();
		files.set(name, chunks.join(''));
		return `![${prose(about.replaceAll('`', ''))}](${name})`;
	};
}
