import {Box} from 'ink';
import type {Session} from '../session/session.js';
import {sceneOf, type Display} from './display.js';
import {Lines, PaintContext} from './lines.js';
import {regionsOf, type Region} from './regions.js';
import {paint} from './text/paint.js';

type RegionsProps = {readonly regions: readonly Region[]; readonly display: Display};

/** One frame: exactly as many rows as the display has, and none wider than it. */
export function Regions({regions, display: {columns, rows, theme}}: RegionsProps) {
	return (
		<PaintContext value={line => paint(line, theme)}>
			<Box width={columns} height={rows}>
				{regions.map(({x, y, width, height, lines}, index) => (
					<Box key={index} position="absolute" marginLeft={x} marginTop={y}>
						<Lines lines={lines} width={width} height={height} />
					</Box>
				))}
			</Box>
		</PaintContext>
	);
}

export function Screen({session, display}: {readonly session: Session; readonly display: Display}) {
	const scene = sceneOf(session, display);
	return <Regions regions={regionsOf(scene, display)} display={{...display, theme: scene.theme}} />;
}
