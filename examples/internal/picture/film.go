package picture

import (
	"image"
	"image/color"
	"image/gif"
	"io"
	"slices"
	"time"
)

// FrameTime is how long a film shows each picture.
const FrameTime = 50 * time.Millisecond

// unchanged is the transparent index, through which the picture before shows.
const unchanged = 0

// Film records panels as an animated GIF.
type Film struct {
	painter *painter
	palette color.Palette
	nearest map[color.RGBA]uint8
	shown   []uint8
	gif     gif.GIF
}

// NewFilm returns an empty film of at least one panel.
func NewFilm(panels []Panel, legend []Key) *Film {
	film := &Film{painter: newPainter(panels, legend), palette: color.Palette{color.Transparent, paper}, nearest: map[color.RGBA]uint8{}}
	// A few tints of each colour smooth the edges, and compress far better than a full palette.
	for colour := range Colour(len(inks)) {
		for _, alpha := range []uint8{faint, 104, 152, 204, 255} {
			film.palette = append(film.palette, onPaper(colour.withAlpha(alpha)))
		}
	}
	width, height := film.painter.Width(), film.painter.Height()
	film.shown = make([]uint8, width*height)
	film.gif.Config = image.Config{ColorModel: film.palette, Width: width, Height: height}
	return film
}

func onPaper(c color.NRGBA) color.RGBA {
	mix := func(ink, under uint8) uint8 { return uint8((int(ink)*int(c.A) + int(under)*int(255-c.A)) / 255) }
	return color.RGBA{mix(c.R, paper.R), mix(c.G, paper.G), mix(c.B, paper.B), 255}
}

// Shoot adds a picture of the panels as they are now. It keeps only the pixels that changed.
func (f *Film) Shoot(now time.Duration) {
	painted := f.painter.paint(now)
	frame := image.NewPaletted(painted.Bounds(), f.palette)
	i := 0
	for pixel := range slices.Chunk(painted.Pix, 4) {
		if index := f.index(color.RGBA{pixel[0], pixel[1], pixel[2], pixel[3]}); index != f.shown[i] {
			frame.Pix[i], f.shown[i] = index, index
		}
		i++
	}
	f.gif.Image = append(f.gif.Image, frame)
	f.gif.Delay = append(f.gif.Delay, int(FrameTime/(10*time.Millisecond)))
	f.gif.Disposal = append(f.gif.Disposal, gif.DisposalNone)
}

func (f *Film) index(c color.RGBA) uint8 {
	if c == paper {
		return unchanged + 1
	}
	index, known := f.nearest[c]
	if !known {
		index = uint8(unchanged + 1 + f.palette[unchanged+1:].Index(c))
		f.nearest[c] = index
	}
	return index
}

// Encode writes the film, which loops for ever.
func (f *Film) Encode(w io.Writer) error { return gif.EncodeAll(w, &f.gif) }
