import {Box, Transform} from 'ink';
import {createContext, useContext} from 'react';
import type {Size} from './pane.js';
import {fit, type Line} from './text/line.js';

/** Turns a line into what the terminal is sent. */
export const PaintContext = createContext<(line: Line) => string>(() => '');

/**
Styled lines in a box of a fixed size. Ink lays out a blank placeholder, and the lines are put in
afterwards, because Ink measures and caches for ever each text that it is given.
*/
export function Lines({
	lines,
	width,
	height = lines.length,
}: Pick<Size, 'width'> & {readonly height?: number; readonly lines: readonly Line[]}) {
	const paint = useContext(PaintContext);
	return (
		<Box width={width} height={height} flexShrink={0}>
			{height > 0 && (
				<Transform transform={(_, row) => paint(fit(lines[row] ?? [], width))}>
					{` ${'\n '.repeat(height - 1)}`}
				</Transform>
			)}
		</Box>
	);
}
