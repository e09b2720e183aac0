import {Box} from 'ink';
import type {Session} from '../session/session.js';
import {sceneOf, type Display} from './display.js';
import {Lines, PaintContext} from './lines.js';
import {regionsOf} from './regions.js';
import {paint} from './text/paint.js';

/** One frame: exactly as many rows as the display has, and none wider than it. */
export function Screen({session, display}: {readonly session: Session; readonly display: Display}) {
	const scene = sceneOf(session, display);
	return (
		<PaintContext value={line => paint(line, scene.theme)}>
			<Box width={display.columns} height={display.rows}>
				{regionsOf(scene, display).map(({x, y, width, height, lines}, index) => (
					<Box key={index} position="absolute" marginLeft={x} marginTop={y}>
						<Lines lines={lines} width={width} height={height} />
					</Box>
				))}
			</Box>
		</PaintContext>
	);
}
