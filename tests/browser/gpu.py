"""A script that counts what a page asks of WebGL, in `window.gpu`."""

COUNT_GPU_WORK = """
    window.gpu = { draws: 0, buffers: 0, textures: 0 };
    window.triangles = [];
    const watch = (method, note) => {
      const original = WebGL2RenderingContext.prototype[method];
      WebGL2RenderingContext.prototype[method] = function (...given) {
        note(...given);
        return original.apply(this, given);
      };
    };
    const draw = (mode, corners, copies = 1) => {
      gpu.draws++;
      if (mode === WebGL2RenderingContext.TRIANGLES) triangles[triangles.length - 1] += (corners / 3) * copies;
    };
    watch("clear", () => triangles.push(0));
    watch("drawArrays", (mode, first, corners) => draw(mode, corners));
    watch("drawElements", (mode, corners) => draw(mode, corners));
    watch("drawArraysInstanced", (mode, first, corners, copies) => draw(mode, corners, copies));
    watch("drawElementsInstanced", (mode, corners, type, offset, copies) => draw(mode, corners, copies));
    watch("createBuffer", () => gpu.buffers++);
    watch("deleteBuffer", () => gpu.buffers--);
    watch("createTexture", () => gpu.textures++);
    watch("deleteTexture", () => gpu.textures--);
"""
"""`window.triangles` has the number drawn in each frame."""
