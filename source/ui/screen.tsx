import {Box} from 'ink';
import {dialogOf} from '../session/overlay.js';
import type {Session} from '../session/session.js';
import {Footer} from './chrome/footer.js';
import {Header, progressParts} from './chrome/header.js';
import {Legend, legendHeight} from './chrome/legend.js';
import {gaugeLine} from './chrome/meters.js';
import {Sentences} from './chrome/sentences.js';
import {DialogBox, faded} from './dialog.js';
import {
	layOutScreen,
	sceneOf,
	sentenceRows,
	smallest,
	type Display,
	type PlacedPane,
} from './layout.js';
import {Lines, PaintContext} from './lines.js';
import {Panel} from './panel.js';
import {hostsPane} from './panes/hosts.js';
import {inside, type Scene} from './pane.js';
import {bold, joinWhatFits, muted} from './text/line.js';
import {paint} from './text/paint.js';
import {centred} from './text/wrap.js';

type Props = {readonly scene: Scene; readonly display: Display};

function Panes({scene, columns}: {readonly scene: Scene; readonly columns: PlacedPane[][]}) {
	return columns.map((slots, column) => (
		<Box key={column} flexDirection="column">
			{slots.map(({pane, scrolls, ...size}, row) => (
				<Panel
					key={row}
					content={pane(scene, inside(size))}
					scroll={scrolls && scene.session.scroll}
					{...size}
				/>
			))}
		</Box>
	));
}

function FullScreen({scene, display}: Props) {
	const {body, columns, sentenceHeight} = layOutScreen(scene, display);
	const dialog = dialogOf(scene.session);
	const {width} = body;
	return (
		<>
			<Header scene={scene} width={width} />
			<Box {...body}>
				<PaintContext value={line => paint(dialog ? faded(line) : line, scene.theme)}>
					<Panes scene={scene} columns={columns} />
				</PaintContext>
				{dialog && <DialogBox scene={scene} dialog={dialog} {...body} />}
			</Box>
			<Legend scene={scene} width={width} />
			{sentenceHeight > 0 && <Sentences scene={scene} width={width} height={sentenceHeight} />}
			<Footer scene={scene} width={width} />
		</>
	);
}

function CompactScreen({scene, display}: Props) {
	const {columns: width, rows} = display;
	const caption = {width, height: sentenceRows(display, scene.session.guide) + 1};
	const size = {width, height: rows - legendHeight(scene, width) - caption.height};
	const content = {
		...hostsPane(scene, inside(size)),
		note: joinWhatFits(progressParts(scene), width - 16),
		footnote: gaugeLine(scene, 10),
	};
	return (
		<>
			<Panel content={content} {...size} />
			<Legend scene={scene} width={width} />
			<Sentences scene={scene} {...caption} />
		</>
	);
}

function TooSmall({display: {columns, rows}}: Props) {
	const paragraphs = [
		[bold('The terminal is too small.')],
		[muted(`It is ${columns}x${rows}; rollscope needs ${smallest.width}x${smallest.height}.`)],
		[muted('Make it larger, or press q to quit.')],
	];
	const size = {width: columns, height: rows};
	return <Lines {...size} lines={centred(paragraphs, size)} />;
}

/** One frame: exactly as many rows as the display has, and none wider than it. */
export function Screen({session, display}: {readonly session: Session; readonly display: Display}) {
	const scene = sceneOf(session, display);
	const fits = display.columns >= smallest.width && display.rows >= smallest.height;
	const Layout = display.layout === 'compact' ? CompactScreen : fits ? FullScreen : TooSmall;
	return (
		<PaintContext value={line => paint(line, scene.theme)}>
			<Box flexDirection="column" width={display.columns} height={display.rows}>
				<Layout scene={scene} display={display} />
			</Box>
		</PaintContext>
	);
}
