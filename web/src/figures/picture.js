import { h } from "../dom.js";

const TALLEST = 480;

export function picture({ title, pixels: { png, width, height }, smooth, height: tallest = TALLEST }) {
  // A strip of colours, one pixel high, is stretched into a band.
  const size =
    height === 1
      ? "height:72px"
      : `aspect-ratio:${width}/${height};max-width:${(tallest * width) / height}px`;
  return h("img.picture", {
    src: `data:image/png;base64,${png}`,
    alt: title || "Picture",
    decoding: "sync",
    style: `${size};image-rendering:${smooth ? "auto" : "pixelated"}`,
  });
}
